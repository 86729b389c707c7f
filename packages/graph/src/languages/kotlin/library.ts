/**
 * Kotlin's standard library. Its extension functions are described as members, and those that take any receiver as
 * functions whose names start with a dot. `([T]) => R` is a lambda whose receiver is a `T`.
 */
import { Fit } from "../../resolve/overloads";
import { conversion as javaConversion } from "../java/library";

const elementMembers = (own: string) => `
  iterator(): Iterator<T>
  first last single firstOrNull lastOrNull singleOrNull find findLast random elementAt elementAtOrNull getOrNull getOrElse min max minOrNull maxOrNull minBy maxBy minByOrNull maxByOrNull((T) => _): T
  filter filterNot filterNotNull takeWhile dropWhile take drop takeLast dropLast sorted sortedBy sortedByDescending sortedDescending distinct distinctBy reversed asReversed shuffled onEach plus minus slice orEmpty((T) => _): ${own}<T>
  sortedWith((T, T) => _): ${own}<T>
  ifEmpty(() => _): ${own}<T>
  filterIndexed((Int, T) => _): ${own}<T>
  filterIsInstance(R): ${own}<R>
  map mapNotNull((T) => R): ${own}<R>
  mapIndexed mapIndexedNotNull((Int, T) => R): ${own}<R>
  flatMap((T) => Iterable<R>): ${own}<R>
  mapTo mapNotNullTo filterTo flatMapTo associateTo associateByTo toCollection joinTo(C, (T) => _): C
  firstNotNullOf firstNotNullOfOrNull maxOf minOf maxOfOrNull minOfOrNull sumOf((T) => R): R
  forEach((T) => _): Unit
  forEachIndexed((Int, T) => _): Unit
  any all none contains isEmpty isNotEmpty isNullOrEmpty((T) => _): Boolean
  count indexOf indexOfFirst indexOfLast((T) => _): Int
  joinToString((T) => _): String
  fold(R, (R, T) => _): R
  reduce reduceOrNull((T, T) => _): T
  associate((T) => Pair<K, V>): Map<K, V>
  associateBy((T) => K): Map<K, T>
  associateWith((T) => V): Map<T, V>
  groupBy((T) => K): Map<K, List<T>>
  partition((T) => _): Pair<List<T>, List<T>>
  zip(Iterable<U>): ${own}<Pair<T, U>>
  chunked windowed(): ${own}<List<T>>
  withIndex(): ${own}<IndexedValue<T>>
  toList toMutableList asList asIterable(): List<T>
  toSet toMutableSet toHashSet toSortedSet union intersect subtract(): Set<T>
  toTypedArray(): Array<T>
  asSequence(): Sequence<T>
  component1 component2 component3(): T
  size lastIndex: Int`;

const conversions = ["Int", "Long", "Short", "Byte", "Float", "Double"]
  .map((to) => `\n  to${to} to${to}OrNull(): ${to}`)
  .join("");

export const library = `
@Any
  toString(): String
  hashCode(): Int
  equals(): Boolean
.let .use(T, (T) => R): R
.run(T, ([T]) => R): R
.apply(T, ([T]) => _): T
.also .takeIf .takeUnless(T, (T) => _): T
.to(A, B): Pair<A, B>
.runCatching(T, ([T]) => R): Result<R>
with(T, ([T]) => R): R
run runBlocking coroutineScope supervisorScope(() => R): R
synchronized withContext withTimeout(_, () => R): R
runCatching(() => R): Result<R>
lazy(() => T): Lazy<T>
async(() => T): Deferred<T>
repeat(Int, (Int) => _): Unit
require check assert(_, () => _): Unit
requireNotNull checkNotNull(T, () => _): T
buildString(([StringBuilder]) => _): String
buildList(([List<T>]) => _): List<T>
buildSet(([Set<T>]) => _): Set<T>
buildMap(([Map<K, V>]) => _): Map<K, V>
listOf listOfNotNull mutableListOf arrayListOf emptyList(T): List<T>
setOf setOfNotNull mutableSetOf hashSetOf linkedSetOf sortedSetOf emptySet(T): Set<T>
mapOf mutableMapOf hashMapOf linkedMapOf sortedMapOf emptyMap(Pair<K, V>): Map<K, V>
arrayOf arrayOfNulls emptyArray(T): Array<T>
sequenceOf emptySequence(T): Sequence<T>
flowOf(T): Flow<T>
mockk spyk mock(T): T
Unit
Boolean: Comparable<Boolean>
  not and or(): Boolean
Comparable<T>
  compareTo(): Int
Number${conversions}
Int Long Short Byte Float Double: Number, Comparable<?>
  plus minus times div rem unaryMinus inc dec coerceAtLeast coerceAtMost coerceIn(): Self
  rangeTo rangeUntil until downTo(): Iterable<Self>
Char: Comparable<Char>
CharSequence${conversions}
  length: Int
  get first last(): Char
  isEmpty isNotEmpty isBlank isNotBlank isNullOrEmpty isNullOrBlank startsWith endsWith contains matches(): Boolean
  indexOf lastIndexOf(): Int
  plus trim trimStart trimEnd trimIndent trimMargin lowercase uppercase replace replaceFirst substring substringBefore substringAfter substringBeforeLast substringAfterLast removePrefix removeSuffix removeSurrounding padStart padEnd take drop takeLast dropLast repeat format orEmpty(): String
  ifEmpty ifBlank(() => _): String
  split lines(): List<String>
String: CharSequence, Comparable<String>
StringBuilder: CharSequence, Appendable
  append appendLine insert clear(): StringBuilder
Pair<A, B>
  @new(A, B)
  first: A
  second: B
  component1(): A
  component2(): B
Triple<A, B, C>
  @new(A, B, C)
  first: A
  second: B
  third: C
  component1(): A
  component2(): B
  component3(): C
IndexedValue<T>
  value: T
  component1(): Int
  component2(): T
Enum<T>: Comparable<T>
  values(): Array<T>
  entries: List<T>
  valueOf(): T
  name: String
  ordinal: Int
KClass<T>
  java: Class<T>
Lazy StateFlow MutableStateFlow<T>
  value: T
  getValue(): T
Deferred Future CompletableFuture Optional ThreadLocal AtomicReference WeakReference Supplier<T>
  get await join orElse orElseThrow getOrNull(): T
Result<T>
  getOrNull getOrThrow getOrDefault getOrElse((_) => _): T
  onSuccess((T) => _): Result<T>
  onFailure((_) => _): Result<T>
  map((T) => R): Result<R>
Iterator ListIterator MutableIterator<T>
  next(): T
  forEach((T) => _): Unit
Iterable MutableIterable<T>${elementMembers("List")}
Sequence<T>${elementMembers("Sequence")}
Flow<T>${elementMembers("Flow")}
  collect((T) => _): Unit
Array<T>${elementMembers("List")}
  get(): T
Collection<T>: Iterable<T>
  add addAll remove clear(): Boolean
  removeAll retainAll removeIf sortBy((T) => _): Boolean
List<T>: Collection<T>
  get removeAt removeFirst removeLast(): T
  subList(): List<T>
Set<T>: Collection<T>
MutableCollection<T>: Collection<T>
MutableList ArrayList LinkedList ArrayDeque Deque Queue Stack CopyOnWriteArrayList<T>: List<T>
  @new(Iterable<T>)
  peek poll pop(): T
MutableSet HashSet LinkedHashSet TreeSet SortedSet<T>: Set<T>
  @new(Iterable<T>)
Map<K, V>
  get getValue getOrDefault remove put putIfAbsent(): V
  getOrPut getOrElse(K, () => _): V
  computeIfAbsent(K, (K) => _): V
  keys: Set<K>
  values: Collection<V>
  entries: Set<Entry<K, V>>
  size: Int
  iterator(): Iterator<Entry<K, V>>
  asSequence(): Sequence<Entry<K, V>>
  toList(): List<Pair<K, V>>
  forEach((Entry<K, V>) => _): Unit
  any all none isEmpty isNotEmpty containsKey((Entry<K, V>) => _): Boolean
  map mapNotNull((Entry<K, V>) => R): List<R>
  flatMap((Entry<K, V>) => Iterable<R>): List<R>
  mapValues((Entry<K, V>) => R): Map<K, R>
  mapKeys((Entry<K, V>) => R): Map<R, V>
  filter filterNot toMap toMutableMap toSortedMap plus minus orEmpty((Entry<K, V>) => _): Map<K, V>
  filterKeys((K) => _): Map<K, V>
  filterValues((V) => _): Map<K, V>
MutableMap HashMap LinkedHashMap TreeMap ConcurrentMap ConcurrentHashMap<K, V>: Map<K, V>
CrudRepository ListCrudRepository PagingAndSortingRepository JpaRepository MongoRepository<T, I>
  findById findOne(): Optional<T>
  findAll findAllById saveAll(): List<T>
  findByIdOrNull save saveAndFlush getOne getById getReferenceById(): T
CoroutineCrudRepository<T, I>
  findById save(): T
  findAll findAllById saveAll(): Flow<T>
Entry MutableEntry<K, V>
  key: K
  value: V
  component1(): K
  component2(): V
`;

const primitives = /^(Int|Long|Short|Byte|Char|Float|Double|Boolean)$/;
const renamed = new Map(Object.entries({ Object: "Any", "@Array": "Array", Integer: "Int", Character: "Char" }));

/** The name that Kotlin has for a type, which Java may have named. Mutable and read-only collections count as one. */
export const kotlinName = (name: string): string =>
  renamed.get(name) ??
  (/^[a-z]/.test(name)
    ? name.charAt(0).toUpperCase() + name.slice(1)
    : name.replace(/^Mutable(?=(List|Set|Map|Collection|Iterable)$)/, ""));

/** Whether a type has no subtypes. */
export const isClosed = (name: string): boolean =>
  primitives.test(name) || /^(String|StringBuilder|Unit|Pair|Triple|\w*Array|U(Int|Long|Short|Byte))$/.test(name);

/** Helps to choose among constructors. Other overloads are chosen in `overloads.ts`. */
export function conversion(from: string, to: string): number | undefined {
  const [given, wanted] = [kotlinName(from), kotlinName(to)];
  if (wanted === "Any") return Fit.generic;
  if (given === wanted && given !== "@ours") return Fit.exact;
  if (given === "@none" || (given === "Int" && /^(Long|Short|Byte)$/.test(wanted))) return Fit.converted;
  return isClosed(wanted) ? Fit.never : javaConversion(from, to);
}
