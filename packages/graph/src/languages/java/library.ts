import { Fit } from "../../resolve/overloads";

export const library = `
@Any
  toString(): String
  hashCode(): int
  equals(): boolean
  getClass(): Class<Self>
  notify notifyAll wait(): _
@Array<T>
  @element: T
  length: int
  clone(): Self
Enum<T>
  values(): @Array<T>
  valueOf(): T
  name(): String
  ordinal(): int
Class<T>
  cast newInstance(): T
  getName getSimpleName(): String
String: CharSequence
  length indexOf lastIndexOf(): int
  charAt(): char
  substring trim toLowerCase toUpperCase replace format valueOf join(): String
  isEmpty startsWith endsWith contains(): boolean
Iterable<T>
  @element: T
  iterator(): Iterator<T>
  forEach((T) => _): _
Iterator Enumeration<T>
  next nextElement(): T
ListIterator<T>: Iterator<T>
  previous(): T
Collection<T>: Iterable<T>
  stream parallelStream(): Stream<T>
  removeIf((T) => _): _
  toArray(): @Array<T>
  size(): int
  isEmpty contains(): boolean
  of(U): List<U>
  copyOf(Iterable<U>): List<U>
List<T>: Collection<T>
  get remove set getFirst getLast(): T
  subList reversed(): List<T>
  listIterator(): Iterator<T>
  sort((T, T) => _): _
Set<T>: Collection<T>
Deque ArrayDeque BlockingQueue PriorityQueue ConcurrentLinkedQueue LinkedBlockingQueue<T>: Queue<T>
Queue<T>: Collection<T>
  peek poll pop take remove element getFirst getLast peekFirst peekLast pollFirst pollLast removeFirst removeLast(): T
ArrayList LinkedList Vector Stack CopyOnWriteArrayList ImmutableList AbstractList<T>: List<T>
  @new(Iterable<T>)
  peek pop poll(): T
HashSet LinkedHashSet TreeSet SortedSet EnumSet ImmutableSet AbstractSet<T>: Set<T>
  @new(Iterable<T>)
  first last(): T
Map<K, V>
  get remove put getOrDefault putIfAbsent(): V
  computeIfAbsent(K, (K) => V): V
  keySet(): Set<K>
  values(): Collection<V>
  entrySet(): Set<Entry<K, V>>
  forEach((K, V) => _): _
  size(): int
HashMap LinkedHashMap TreeMap SortedMap NavigableMap ConcurrentMap ConcurrentHashMap EnumMap WeakHashMap IdentityHashMap ImmutableMap AbstractMap<K, V>: Map<K, V>
Entry<K, V>
  getKey(): K
  getValue(): V
Optional<T>
  get orElse orElseGet orElseThrow(): T
  of ofNullable(U): Optional<U>
  map((T) => U): Optional<U>
  flatMap((T) => U): U
  filter((T) => _): Optional<T>
  ifPresent ifPresentOrElse((T) => _): _
  stream(): Stream<T>
Stream<T>
  of(U): Stream<U>
  filter peek takeWhile dropWhile((T) => _): Stream<T>
  sorted((T, T) => _): Stream<T>
  distinct limit skip parallel(): Stream<T>
  map((T) => U): Stream<U>
  flatMap((T) => Stream<U>): Stream<U>
  forEach forEachOrdered anyMatch allMatch noneMatch mapToInt mapToLong((T) => _): _
  findFirst findAny min max(): Optional<T>
  toList(): List<T>
Supplier ThreadLocal AtomicReference WeakReference SoftReference Future Callable<T>
  get call getAndSet(): T
CompletableFuture<T>: Future<T>
  join(): T
  thenApply((T) => U): CompletableFuture<U>
  thenAccept((T) => _): _
Function<A, B>
  @call apply(A): B
BiFunction<A, B, C>
  @call apply(A, B): C
Consumer Predicate<A>
  @call(A): _
BiConsumer BiPredicate<A, B>
  @call(A, B): _
Comparator<A>
  @call(A, A): _
CrudRepository ListCrudRepository PagingAndSortingRepository JpaRepository MongoRepository<T, I>
  findById findOne(): Optional<T>
  findAll findAllById saveAll(): List<T>
  save saveAndFlush getOne getById getReferenceById(): T
EntityManager
  find getReference(Class<U>): U
  merge(U): U
requireNonNull checkNotNull unmodifiableList unmodifiableSet unmodifiableMap unmodifiableCollection spy(T): T
mock(Class<T>): T
asList singletonList(T): List<T>
`;

const widening = ["byte", "short", "char", "int", "long", "float", "double"];
const boxes: Record<string, string> = {
  boolean: "Boolean",
  byte: "Byte",
  short: "Short",
  char: "Character",
  int: "Integer",
  long: "Long",
  float: "Float",
  double: "Double",
};
const unboxed = new Map(Object.entries(boxes).map(([primitive, box]) => [box, primitive]));
const isPrimitive = (name: string) => Object.hasOwn(boxes, name);
/** Types that have no subtypes. */
const isClosed = (name: string) => isPrimitive(name) || unboxed.has(name) || /^(String|Class|@Array)$/.test(name);

function widens(from: string, to: string): number | undefined {
  const steps = widening.indexOf(to) - widening.indexOf(from);
  return widening.includes(from) && steps > 0 && to !== "char" ? steps : undefined;
}

/** Widening comes before boxing, and `Object` last. */
export function conversion(from: string, to: string): number | undefined {
  if (from === "@function") return isClosed(to) || to === "Object" ? Fit.never : undefined;
  if (to === "Object") return Fit.generic;
  if (from === "@none") return isPrimitive(to) ? Fit.never : Fit.converted;
  const steps = widens(from, to);
  if (steps !== undefined) return Fit.exact - steps;
  const primitive = unboxed.get(from);
  if (primitive && isPrimitive(to)) return primitive === to || widens(primitive, to) ? Fit.constructed : Fit.never;
  if (isPrimitive(from) && boxes[from] === to) return Fit.converted;
  if (to === "Type" && from === "Class") return Fit.converted;
  if (to === "Number")
    return /^(Big|Atomic)/.test(from) || widening.includes(primitive ?? from)
      ? Fit.converted - 1
      : isClosed(from)
        ? Fit.never
        : undefined;
  if (/^(Comparable|Serializable)$/.test(to)) return undefined;
  return isClosed(from) || isClosed(to) || from === "Object" ? Fit.never : undefined;
}
