/** `@try` is what `?` gives, and `@Some` what that pattern binds. A supertype of a wrapper is what it dereferences to. */
export const library = `
@Any
  clone to_owned borrow borrow_mut as_ref as_mut by_ref default(): Self
  into try_into(): ?
  to_string(): String
Option<T>
  @try @Some: T
  unwrap expect unwrap_or unwrap_or_else unwrap_or_default unwrap_unchecked insert get_or_insert get_or_insert_with(): T
  as_ref as_mut as_deref as_deref_mut as_pin_mut take replace cloned copied clone or or_else xor(): Option<T>
  filter inspect take_if((T) => _): Option<T>
  map((T) => U): Option<U>
  and_then((T) => U): U
  map_or(U, (T) => U): U
  map_or_else(() => U, (T) => U): U
  is_some_and is_none_or((T) => _): _
  ok_or ok_or_else context with_context(): Result<T, ?>
  zip(Option<U>): Option<[T, U]>
  flatten(): T
  iter iter_mut into_iter(): Iterator<T>
Result LockResult<T, E>
  @try @Ok: T
  @Err: E
  unwrap expect unwrap_or unwrap_or_default(): T
  unwrap_or_else((E) => T): T
  unwrap_err expect_err(): E
  as_ref as_mut cloned copied or or_else context with_context(): Result<T, E>
  ok(): Option<T>
  err(): Option<E>
  map((T) => U): Result<U, E>
  map_err((E) => U): Result<T, U>
  and_then((T) => U): U
  map_or(U, (T) => U): U
Poll<T>
  @Ready: T
  map((T) => U): Poll<U>
Some(T): Option<T>
Ok(T): Result<T, ?>
Err(E): Result<?, E>
Box Arc Rc Pin Cow ManuallyDrop AssertUnwindSafe<T>: T
  new pin new_unchecked(T): Box<T>
  clone(): Self
  clone(S): S
  as_ref as_mut get_mut get_ref get_unchecked_mut make_mut into_inner into_owned to_mut deref leak(): T
  downgrade(): Weak<T>
Deref MutexGuard RwLockReadGuard RwLockWriteGuard Ref RefMut Lazy LazyLock LazyCell<T>: T
LocalKey<T>: T
  with((T) => U): U
  try_with((T) => U): Result<U, ?>
Weak<T>
  upgrade(): Option<Arc<T>>
Mutex RwLock<T>
  new(T): Mutex<T>
  lock read write try_lock get_mut into_inner(): @Guard<T>
@Guard<T>: T
  @try @Ok: T
  unwrap expect unwrap_or_else @await(): T
RefCell Cell UnsafeCell<T>
  new(T): RefCell<T>
  borrow borrow_mut get get_mut take replace into_inner(): T
OnceCell OnceLock<T>
  get(): Option<T>
  get_or_init(): T
NonNull MaybeUninit<T>: T
  from new_unchecked(T): NonNull<T>
  as_ref as_mut as_ptr assume_init assume_init_ref assume_init_mut(): T
AsRef AsMut Borrow Into<T>
  as_ref as_mut borrow into(): T
Future JoinHandle<T>
  @await(): T
@Slice Vec VecDeque BinaryHeap LinkedList<T>
  @index: T
  iter iter_mut into_iter drain(): Iterator<T>
  get get_mut first last first_mut last_mut pop pop_front pop_back front back front_mut back_mut peek(): Option<T>
  remove swap_remove get_unchecked get_unchecked_mut(): T
  as_slice as_mut_slice to_vec into_boxed_slice split_off(): Vec<T>
  chunks chunks_exact windows(): Iterator<@Slice<T>>
  split_first split_last(): Option<[T, @Slice<T>]>
  split_at split_at_mut(): [@Slice<T>, @Slice<T>]
  retain retain_mut sort_by_key sort_unstable_by_key binary_search_by binary_search_by_key partition_point dedup_by_key((T) => _): _
  sort_by sort_unstable_by dedup_by((T, T) => _): _
  new with_capacity(): Vec<?>
  len(): usize
  is_empty push contains(): _
HashSet BTreeSet FxHashSet IndexSet FxIndexSet<T>
  iter into_iter drain(): Iterator<T>
  get take(): Option<T>
HashMap BTreeMap FxHashMap IndexMap FxIndexMap<K, V>
  @index: V
  get get_mut remove insert(): Option<V>
  iter iter_mut into_iter drain range(): Iterator<[K, V]>
  keys into_keys(): Iterator<K>
  values values_mut into_values(): Iterator<V>
  entry(): @Entry<V>
  new with_capacity(): HashMap<?, ?>
@Entry<V>
  or_insert or_insert_with or_default(): V
Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Iter IterMut IntoIter Drain<T>
  next next_back last nth peek min max(): Option<T>
  into_iter rev skip take step_by chain cloned copied peekable fuse by_ref cycle(): Iterator<T>
  filter take_while skip_while inspect((T) => _): Iterator<T>
  find rfind min_by_key max_by_key next_if((T) => _): Option<T>
  map((T) => U): Iterator<U>
  filter_map map_while((T) => Option<U>): Iterator<U>
  flat_map((T) => Iterator<U>): Iterator<U>
  find_map((T) => U): U
  for_each try_for_each any all position rposition((T) => _): _
  fold(U, (U, T) => U): U
  enumerate(): Iterator<[_, T]>
  zip(Iterator<U>): Iterator<[T, U]>
  collect collect_vec(): Vec<T>
  count(): _
Peekable Rev Cloned Copied Fuse<T>: T
replace take(T): T
once(T): Iterator<T>
`;

export const prelude: ReadonlySet<string> = new Set(
  `std core alloc proc_macro test drop size_of size_of_val align_of align_of_val Option Some None Result Ok Err Box Vec
  String ToString ToOwned Clone Copy Send Sync Sized Unpin Drop Fn FnMut FnOnce AsyncFn AsyncFnMut AsyncFnOnce AsRef
  AsMut From Into TryFrom TryInto Default Iterator IntoIterator FromIterator Extend DoubleEndedIterator
  ExactSizeIterator Eq PartialEq Ord PartialOrd Future IntoFuture bool char str f32 f64 i8 i16 i32 i64 i128 isize u8
  u16 u32 u64 u128 usize _`.split(/\s+/),
);
