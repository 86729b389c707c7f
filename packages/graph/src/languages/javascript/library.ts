export const library = `
@Any
  toString valueOf hasOwnProperty(): _
@Function<F>
  call apply(): ?
  bind(): F
@Tuple<T>: Array<T>
Iterable IterableIterator AsyncIterable AsyncIterableIterator Iterator AsyncIterator Generator AsyncGenerator ArrayLike<T>
  @element: T
Array ReadonlyArray<T>: Iterable<T>
  @index: T
  at pop shift(): T
  find findLast((T) => _): T
  filter((T) => _): Array<T>
  sort toSorted((T, T) => _): Array<T>
  slice concat reverse toReversed splice values(): Array<T>
  flat(): Array<?>
  map((T) => U): Array<U>
  flatMap((T) => Array<U>): Array<U>
  forEach some every findIndex findLastIndex((T) => _): _
  reduce reduceRight((U, T) => ?, U): U
  entries(): Iterable<[_, T]>
  push unshift(T): _
  from(Iterable<U>): Array<U>
  isArray join includes indexOf(): _
Set ReadonlySet WeakSet<T>: Iterable<T>
  @new(Iterable<T>)
  values keys(): Iterable<T>
  forEach((T) => _): _
  add has delete(T): _
Map ReadonlyMap WeakMap<K, V>: Iterable<[K, V]>
  @new(Iterable<[K, V]>)
  get(): V
  set(K, V): Self
  keys(): Iterable<K>
  values(): Iterable<V>
  entries(): Iterable<[K, V]>
  forEach((V, K) => _): _
Record<K, V>
  @index: V
Promise PromiseLike<T>
  @await(): T
  then((T) => U): Promise<U>
  catch finally(): Promise<T>
  resolve(U): Promise<U>
  all race any allSettled(): Promise<?>
Repository TreeRepository MongoRepository<T>
  findOne findOneBy findOneOrFail findOneByOrFail preload(): Promise<T>
  find findBy(): Promise<Array<T>>
  findAndCount findAndCountBy(): Promise<[Array<T>, _]>
@Sequelize<T>
  findOne findByPk create(): Promise<T>
  findAll bulkCreate(): Promise<Array<T>>
  findOrCreate findOrBuild upsert(): Promise<[T, _]>
  build(): T
@Mongoose<T>
  findOne findById findOneAndUpdate findByIdAndUpdate findOneAndDelete findByIdAndDelete(): @Query<T>
  find(): @Query<Array<T>>
  create(): Promise<T>
@Query<T>: Promise<T>
  populate select sort skip limit where session orFail(): Self
  exec(): Promise<T>
HydratedDocument<T>: T
WeakRef<T>
  deref(): T
Symbol(): @Symbol
@Symbol
InjectionToken InjectionKey<T>
  @provided: T
@Ref<T>: T
  value: T
@Vue
  $t $tc $te $d $n $emit $on $once $off $set $delete $watch $nextTick $forceUpdate $destroy(): _
  $el $route $router $slots $i18n $vuetify: _
Object
  freeze seal preventExtensions(T): T
  assign(T): T
  create(T): T
  values(Record<K, V>): Array<V>
  entries(Record<K, V>): Array<[_, V]>
  keys getOwnPropertyNames(): Array<_>
`;

const prototypes = new Map<string, object>(
  Object.entries({
    string: String,
    number: Number,
    boolean: Boolean,
    Array,
    ReadonlyArray: Array,
    Promise,
    Map,
    Set,
    RegExp,
  }).map(([name, type]) => [name, type.prototype]),
);

export function lacksMember(typeName: string, member: string): boolean {
  const prototype = prototypes.get(typeName);
  // A name such as `@index` or `0` asks for what a container holds.
  return prototype !== undefined && !/^[@\d]/.test(member) && !(member in prototype);
}
