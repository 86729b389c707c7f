/** The types of .NET that carry other types or that often decide an overload, and C#'s conversions between them. */
import { type Declaration, Flag, has } from "../../facts/model";
import { Fit } from "../../resolve/overloads";

const keywords = new Map(
  Object.entries({
    String: "string",
    Object: "object",
    Boolean: "bool",
    Char: "char",
    Byte: "byte",
    SByte: "sbyte",
    Int16: "short",
    UInt16: "ushort",
    Int32: "int",
    UInt32: "uint",
    Int64: "long",
    UInt64: "ulong",
    Single: "float",
    Double: "double",
    Decimal: "decimal",
  }),
);

/** `int` for `Int32`. Any other name is left as it is. */
export const keywordOfType = (name: string): string => keywords.get(name) ?? name;

/** For each number, those that it converts to by itself, the nearest first. */
const widening = new Map(
  Object.entries({
    sbyte: "short int long float double decimal",
    byte: "short ushort int uint long ulong float double decimal",
    short: "int long float double decimal",
    ushort: "int uint long ulong float double decimal",
    char: "ushort int uint long ulong float double decimal",
    int: "long float double decimal",
    uint: "long ulong float double decimal",
    long: "float double decimal",
    ulong: "float double decimal",
    float: "double",
    DateTime: "DateTimeOffset",
  }).map(([from, to]) => [from, to.split(" ")]),
);

/** The nullable form of each of these is a type of its own, named `@int`, since overloads tell the two apart. */
const valueTypes = new Set([
  ...widening.keys(),
  ..."bool double decimal DateTimeOffset TimeSpan Guid CancellationToken".split(" "),
]);
export const isValueType = (name: string): boolean => valueTypes.has(name);

const nullables = [...valueTypes].map(
  (name) => `@${name}\n  Value: ${name}\n  GetValueOrDefault(): ${name}\n  HasValue: bool`,
);
const primitives = [...keywords.values()]
  .filter(isValueType)
  .map((name) => `${name}\n  MaxValue MinValue: ${name}\n  Parse(): ${name}\n  TryParse(string, ${name}): bool`);

export const library = `
@Any
  ToString(): string
  GetHashCode(): int
  Equals ReferenceEquals(): bool
  GetType(): Type
  MemberwiseClone(): object
  GetService GetRequiredService GetRequiredKeyedService(): T
  GetServices(): IEnumerable<T>
@Function<F>
  Invoke: F
object
Enum
  HasFlag(): bool
  Parse(): T
  GetValues(): @Array<T>
${[...nullables, ...primitives].join("\n")}
string: IEnumerable<char>
  Length: int
  Empty: string
  this[](): char
  IndexOf LastIndexOf IndexOfAny Compare CompareOrdinal(): int
  Substring Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant Replace Format Join Concat PadLeft PadRight Remove Insert Normalize(): string
  StartsWith EndsWith Contains IsNullOrEmpty IsNullOrWhiteSpace(): bool
  Split(): @Array<string>
  ToCharArray(): @Array<char>
Convert
  ${[...keywords]
    .filter(([name]) => name !== "Object")
    .map(([name, keyword]) => `To${name}(): ${keyword}`)
    .join("\n  ")}
  ToBase64String(): string
  FromBase64String(): @Array<byte>
DateTime
  Now UtcNow Today Date MinValue MaxValue: DateTime
  Parse ToUniversalTime ToLocalTime Add AddDays AddHours AddMinutes AddSeconds AddMonths AddYears AddTicks(): DateTime
  Ticks: long
  Year Month Day Hour Minute Second: int
DateTimeOffset
  Now UtcNow: DateTimeOffset
  DateTime UtcDateTime LocalDateTime: DateTime
  Offset: TimeSpan
TimeSpan
  Zero: TimeSpan
  FromDays FromHours FromMinutes FromSeconds FromMilliseconds(): TimeSpan
Guid
  Empty: Guid
  NewGuid Parse(): Guid
CultureInfo: IFormatProvider
  InvariantCulture CurrentCulture: CultureInfo
Path
  Combine Join GetFileName GetFileNameWithoutExtension GetExtension GetDirectoryName GetFullPath(): string
StringWriter StreamWriter: TextWriter
StringReader StreamReader: TextReader
MemoryStream FileStream: Stream
Exception
  Message StackTrace: string
  InnerException: Exception
MemberInfo: ICustomAttributeProvider
  Name: string
  DeclaringType: Type
Type: MemberInfo
  FullName Namespace: string
  BaseType: Type
  GetElementType GetGenericTypeDefinition MakeGenericType(): Type
  GetGenericArguments GetInterfaces(): @Array<Type>
  GetProperty(): PropertyInfo
  GetProperties(): @Array<PropertyInfo>
  GetField(): FieldInfo
  GetFields(): @Array<FieldInfo>
  GetMethod(): MethodInfo
  GetMethods(): @Array<MethodInfo>
  GetConstructor(): ConstructorInfo
PropertyInfo: MemberInfo
  PropertyType: Type
FieldInfo: MemberInfo
  FieldType: Type
MethodBase: MemberInfo
MethodInfo ConstructorInfo: MethodBase
  ReturnType: Type
Activator
  CreateInstance(): T
IEnumerable<T>
  @element: T
  GetEnumerator(): IEnumerator<T>
  Where TakeWhile SkipWhile OrderBy OrderByDescending ThenBy ThenByDescending DistinctBy((T) => _): IEnumerable<T>
  Skip Take SkipLast TakeLast Distinct Reverse Concat Union Except Intersect Append Prepend DefaultIfEmpty Order AsEnumerable(): IEnumerable<T>
  AsQueryable(): IQueryable<T>
  Select((T) => U): IEnumerable<U>
  SelectMany((T) => IEnumerable<U>): IEnumerable<U>
  SelectMany((T) => IEnumerable<U>, (T, U) => V): IEnumerable<V>
  Join(IEnumerable<U>, (T) => _, (U) => _, (T, U) => V): IEnumerable<V>
  GroupBy((T) => K): IEnumerable<IGrouping<K, T>>
  Cast OfType(): IEnumerable<U>
  First FirstOrDefault Last LastOrDefault Single SingleOrDefault MinBy MaxBy ElementAt ElementAtOrDefault((T) => _): T
  Any All Contains SequenceEqual((T) => _): bool
  Count((T) => _): int
  Min Max(): T
  Min Max Sum Average((T) => U): U
  ToList(): List<T>
  ToArray(): @Array<T>
  ToHashSet(): HashSet<T>
  ToImmutableArray ToImmutableList(): ImmutableArray<T>
  ToDictionary((T) => K): Dictionary<K, T>
  ToDictionary((T) => K, (T) => V): Dictionary<K, V>
Enumerable
  Empty(): IEnumerable<T>
  Repeat(T): IEnumerable<T>
  Range(): IEnumerable<int>
IQueryable<T>: IEnumerable<T>
  Where OrderBy OrderByDescending ThenBy ThenByDescending Include((T) => _): IQueryable<T>
  ThenInclude Skip Take Distinct Concat Union AsNoTracking AsSplitQuery AsSingleQuery IgnoreQueryFilters(): IQueryable<T>
  Select((T) => U): IQueryable<U>
  SelectMany((T) => IEnumerable<U>): IQueryable<U>
  SelectMany((T) => IEnumerable<U>, (T, U) => V): IQueryable<V>
  Join(IEnumerable<U>, (T) => _, (U) => _, (T, U) => V): IQueryable<V>
  GroupBy((T) => K): IQueryable<IGrouping<K, T>>
  Cast OfType ProjectTo(): IQueryable<U>
  FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync LastOrDefaultAsync FindAsync((T) => _): Task<T>
  AnyAsync AllAsync CountAsync SumAsync MinAsync MaxAsync((T) => _): Task<_>
  ToListAsync(): Task<List<T>>
  ToArrayAsync(): Task<@Array<T>>
DbSet IOrderedQueryable<T>: IQueryable<T>
IOrderedEnumerable IAsyncEnumerable<T>: IEnumerable<T>
IGrouping<K, T>: IEnumerable<T>
  Key: K
IEnumerator IAsyncEnumerator<T>
  Current: T
IReadOnlyCollection<T>: IEnumerable<T>
  Count: int
  Count((T) => _): int
ICollection<T>: IReadOnlyCollection<T>
  Add Remove(T): _
IReadOnlyList<T>: IReadOnlyCollection<T>
  this[](): T
IList<T>: ICollection<T>, IReadOnlyList<T>
List Collection ReadOnlyCollection ObservableCollection ImmutableArray ImmutableList<T>: IList<T>
  Find FindLast((T) => _): T
  FindAll((T) => _): List<T>
  ForEach RemoveAll Exists TrueForAll FindIndex((T) => _): _
  Sort((T, T) => _): _
  AddRange(IEnumerable<T>): _
KeyedCollection<K, T>: Collection<T>
@Array Span ReadOnlySpan<T>: IList<T>
  Length: int
ISet<T>: ICollection<T>
HashSet SortedSet<T>: ISet<T>
Stack Queue ConcurrentQueue ConcurrentStack ConcurrentBag<T>: IReadOnlyCollection<T>
  Peek Pop Dequeue(): T
  TryPeek TryPop TryDequeue TryTake(T): bool
KeyValuePair<K, V>
  Key 0: K
  Value 1: V
IReadOnlyDictionary<K, V>: IReadOnlyCollection<KeyValuePair<K, V>>
  this[] GetValueOrDefault(): V
  TryGetValue TryRemove TryAdd(K, V): bool
  GetOrAdd(K, (K) => V): V
  Keys: ICollection<K>
  Values: ICollection<V>
IDictionary<K, V>: IReadOnlyDictionary<K, V>, ICollection<KeyValuePair<K, V>>
  Add(K, V): _
Dictionary ConcurrentDictionary SortedDictionary SortedList ImmutableDictionary FrozenDictionary<K, V>: IDictionary<K, V>
Tuple<A, B, C>
  Item1 0: A
  Item2 1: B
  Item3 2: C
Task ValueTask<T>
  @await Result: T
  ConfigureAwait AsTask WaitAsync GetAwaiter(): Task<T>
  GetResult(): T
  FromResult(U): Task<U>
Lazy ThreadLocal AsyncLocal IOptions IOptionsSnapshot ActionResult<T>
  Value: T
IOptionsMonitor<T>
  CurrentValue: T
WebApplication: IApplicationBuilder, IEndpointRouteBuilder, IHost
  CreateBuilder(): WebApplicationBuilder
WebApplicationBuilder HostApplicationBuilder
  Services: IServiceCollection
  Configuration: IConfiguration
  Build(): WebApplication
HttpContext
  User: ClaimsPrincipal
  Request: HttpRequest
  Response: HttpResponse
ControllerBase Controller
  User: ClaimsPrincipal
  HttpContext: HttpContext
  Request: HttpRequest
  Response: HttpResponse
Hub
  Context: HubCallerContext
HubCallerContext
  User: ClaimsPrincipal
Mock<T>
  Object: T
  Setup Verify((T) => _): _
Substitute
  For(): T
`;

/** Types that have no subtypes, and whose supertypes the description or this file knows. */
const isClosed = (name: string) => isValueType(name.replace("@", "")) || /^(?:string|Uri|@Array)$/.test(name);

function valueConversion(from: string, to: string): number {
  const [source, target] = [from.replace("@", ""), to.replace("@", "")];
  if (source !== from && target === to) return Fit.never;
  const steps = source === target ? 0 : (widening.get(source)?.indexOf(target) ?? -1) + 1;
  if (steps > 0 || source === target) return Fit.exact - 2 * steps - Number(source === from && target !== to);
  // A literal is read as an `int`, and fits any number that can hold it.
  return from === "int" && /^(?:s?byte|u?short|uint|ulong)$/.test(target) ? Fit.constructed : Fit.never;
}

export function conversion(from: string, to: string): number | undefined {
  // A type parameter of the library's description that nothing has bound.
  if (from.length === 1) return undefined;
  if (to === "object") return Fit.generic - 1;
  if (from === "@function") return isClosed(to) ? Fit.never : undefined;
  if (from === "@none") return isValueType(to) ? Fit.never : Fit.converted;
  if (isValueType(from.replace("@", "")) && isValueType(to.replace("@", ""))) return valueConversion(from, to);
  if (/^(?:ReadOnly)?(?:Span|Memory)$|^(?:Array|BigInteger|FormattableString)$/.test(to)) return undefined;
  if (/^I[A-Z]/.test(to) && from !== "object" && !isValueType(from)) return undefined;
  if (/^I(?:Comparable|Convertible|Formattable|Equatable)$|^ValueType$/.test(to)) return undefined;
  return isClosed(from) || isClosed(to) || from === "object" ? Fit.never : undefined;
}

const parameterTypes = ({ shape }: Declaration, count: number) => shape.replace(/`\d+$/, "").split(",", count).join();

/** Between equals, C# prefers the method that is not generic, and then the one that needs no default value. */
export function winsTie(a: Declaration, b: Declaration, count: number, isSure: boolean): boolean {
  if (!isSure && parameterTypes(a, count) !== parameterTypes(b, count)) return false;
  const [isGeneric, isRivalGeneric] = [a.typeParameters.length > 0, b.typeParameters.length > 0];
  if (isGeneric !== isRivalGeneric) return isRivalGeneric;
  if (has(a, Flag.variadic) !== has(b, Flag.variadic)) return has(b, Flag.variadic);
  return a.parameters.length === count && b.parameters.length > count;
}
