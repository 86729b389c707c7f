/** Methods are in lower case, as they are looked up. `@index` is an element, whether indexed or met in a loop. */
export const library = `
array<T>
  @index: T
ArrayObject ArrayIterator SplQueue SplStack SplDoublyLinkedList SplFixedArray SplPriorityQueue<T>: array<T>
  current top bottom pop shift dequeue extract(): T
WeakReference<T>
  get(): T
BackedEnum<T>
  from tryfrom(): T
  cases(): array<T>
array_pop array_shift reset end current next prev array_first array_last(array<T>): T
array_values array_reverse array_slice array_unique iterator_to_array(array<T>): array<T>
array_filter(array<T>, (T) => ?): array<T>
array_find(array<T>, (T) => ?): T
array_map((T) => U, array<T>): array<U>
array_walk array_any array_all(array<T>, (T) => ?): _
usort uasort(array<T>, (T, T) => ?): _
`;

/** An array has no methods or properties, so in `Door|array` only the `Door` can be opened. */
export const lacksMember = (typeName: string, member: string): boolean =>
  typeName === "array" && !member.startsWith("@");
