import { Fit } from "../../resolve/overloads";

/** `@arrow`, `@star` and `@at` stand for `operator->`, `operator*` and `operator[]`. */
export const library = `
@Pointer<T>
  @arrow @star @at(): T
  @element @pointee: T
unique_ptr shared_ptr weak_ptr<T>
  @arrow @star @at(): T
  get release(): @Pointer<T>
  lock(): shared_ptr<T>
optional<T>
  @arrow @star value value_or(): T
atomic<T>
  load exchange(): T
reference_wrapper<T>
  get(): T
vector deque list array span set multiset unordered_set queue stack priority_queue initializer_list forward_list<T>
  @at at front back top emplace_back(): T
  @element: T
  begin end cbegin cend rbegin rend find lower_bound upper_bound erase data(): @Pointer<T>
  iterator const_iterator reverse_iterator const_reverse_iterator: @Pointer<T>
  size(): size_t
map multimap unordered_map<K, V>
  @at at(): V
  @element: pair<K, V>
  begin end cbegin cend rbegin rend find lower_bound upper_bound erase(): @Pointer<pair<K, V>>
  insert emplace try_emplace(): pair<@Pointer<pair<K, V>>, bool>
  iterator const_iterator reverse_iterator const_reverse_iterator: @Pointer<pair<K, V>>
  size(): size_t
pair<A, B>
  first 0: A
  second 1: B
string string_view
  c_str data(): @Pointer<char>
  size length(): size_t
  substr append(): string
  @at(): char
function<F>: F
make_unique(): unique_ptr<T>
make_shared static_pointer_cast dynamic_pointer_cast(): shared_ptr<T>
make_pair(A, B): pair<A, B>
move forward min max ref cref(T): T
to_string(): string
strlen(): size_t
`;

const isNumber = (name: string) =>
  /^(int|unsigned|long|short|char|bool|float|double|s?size_t|u?int\w+_t|off_t|ptrdiff_t)$/.test(name);
const isConcrete = (name: string) =>
  isNumber(name) || /^(@Pointer|string|vector|map|set|(unique|shared)_ptr)$/.test(name);

export function conversion(from: string, to: string): number | undefined {
  if (to === "void") return Fit.converted;
  if (from === "@function") return isNumber(to) || to === "string" ? Fit.never : undefined;
  if (from === "@none") return /^@Pointer|_ptr$|^function$/.test(to) ? Fit.converted : Fit.never;
  if (isNumber(from) && isNumber(to)) return Fit.converted;
  if (from === "@Pointer" && to === "bool") return Fit.generic;
  if ((from === "@Pointer" || from === "string") && to.startsWith("string")) return Fit.constructed;
  if (from === "unique_ptr" && to === "shared_ptr") return Fit.constructed;
  // One of ours may be an enum, which converts to a number.
  if (from === "@ours") return isNumber(to) ? undefined : isConcrete(to) ? Fit.never : undefined;
  return isConcrete(from) && isConcrete(to) ? Fit.never : undefined;
}
