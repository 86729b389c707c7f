export const library = `
@Tuple<T>: Sequence<T>
Iterable Collection AsyncIterable KeysView ValuesView<T>
  __iter__ __aiter__(): Iterator<T>
Iterator Generator AsyncIterator AsyncGenerator<T>: Iterable<T>
  __next__ __anext__ __enter__(): T
  __aenter__(): Awaitable<T>
  @yield: T
ContextManager AbstractContextManager<T>
  __enter__(): T
AsyncContextManager AbstractAsyncContextManager<T>
  __aenter__(): Awaitable<T>
Awaitable Future Task<T>
  @await result(): T
Sequence MutableSequence list List deque Deque set Set frozenset FrozenSet AbstractSet tuple WeakSet<T>: Iterable<T>
  @new(Iterable<T>)
  @index: T
  __getitem__ pop popleft(): T
  copy union difference intersection(): Self
Mapping MutableMapping dict Dict defaultdict DefaultDict OrderedDict ChainMap WeakValueDictionary WeakKeyDictionary<K, V>: Iterable<K>
  __getitem__ get pop setdefault(): V
  keys(): Iterable<K>
  values(): Iterable<V>
  items(): Iterable<[K, V]>
  copy(): Self
Queue SimpleQueue ContextVar<T>
  get get_nowait(): T
QuerySet<T>: Iterable<T>
  get first last earliest latest create __getitem__(): T
  aget afirst alast acreate(): Awaitable<T>
  get_or_create update_or_create(): [T, _]
  all filter exclude order_by distinct annotate select_related prefetch_related select_for_update only defer using reverse none(): Self
  iterator(): Iterator<T>
  count exists update delete(): _
@Query<T>: Iterable<T>
  get first one one_or_none get_or_404 first_or_404 @scalar(): T
  all(): list<T>
  where filter filter_by order_by group_by join outerjoin options limit offset distinct unique @scalars(): Self
  @execute(): @Rows<T>
@Rows<T>
  scalar scalar_one scalar_one_or_none(): T
  scalars(): @Query<T>
  unique(): Self
sorted reversed(Iterable<T>): list<T>
iter(Iterable<T>): Iterator<T>
next min max(Iterable<T>): T
enumerate(Iterable<T>): Iterable<[_, T]>
zip(Iterable<A>, Iterable<B>): Iterable<[A, B]>
filter(?, Iterable<T>): Iterable<T>
deepcopy closing(T): T
getattr import_module(): ?
len isinstance repr str int bool float format id hash(): _
`;

/** The public methods of the built-in types that annotations often join with a class, as in `str | Path`. */
const builtinMethods = new Map(
  Object.entries({
    "str bytes":
      /^(capitalize|casefold|center|count|(en|de)code|(end|start)swith|expandtabs|r?find|format(_map)?|r?index|is[a-z]+|join|[lr]just|lower|upper|[lr]?strip|r?partition|remove(pre|suf)fix|replace|r?split|splitlines|swapcase|title|translate|zfill|hex)$/,
    "list tuple": /^(append|clear|copy|count|extend|index|insert|pop|remove|reverse|sort)$/,
    dict: /^(clear|copy|fromkeys|get|items|keys|pop|popitem|setdefault|update|values)$/,
    "int float bool": /^(as_integer_ratio|bit_(count|length)|conjugate|hex|imag|is_integer|real|to_bytes)$/,
  }).flatMap(([types, methods]) => types.split(" ").map((type) => [type, methods] as const)),
);

export const lacksMember = (typeName: string, member: string): boolean =>
  !member.startsWith("__") && builtinMethods.get(typeName)?.test(member) === false;
