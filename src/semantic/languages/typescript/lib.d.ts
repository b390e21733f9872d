// The built-in types that hand a library's values on, or that a library's types are made with.
// One with an index signature has more members than these.

type Partial<T> = { [P in keyof T]?: T[P] }
type Required<T> = { [P in keyof T]-?: T[P] }
type Pick<T, K extends keyof T> = { [P in K]: T[P] }
type Omit<T, K> = { [P in keyof T as P extends K ? never : P]: T[P] }
type Record<K, V> = { [P in K]: V }
type Readonly<T> = T
type NonNullable<T> = T
type NoInfer<T> = T
type PropertyKey = string | number | symbol
type Exclude<T, U> = T extends U ? never : T
type Extract<T, U> = T extends U ? T : never
type Awaited<T> = T extends PromiseLike<infer V> ? V : T
type ReturnType<T> = T extends (...values: any) => infer R ? R : never
type Parameters<T> = T extends (...values: infer P) => any ? P : never
type ConstructorParameters<T> = T extends new (...values: infer P) => any ? P : never
type InstanceType<T> = T extends new (...values: any) => infer R ? R : never

interface ThisType<T> {}
interface Iterable<T> { [Symbol.iterator](): Iterator<T> }
interface AsyncIterable<T> { [Symbol.asyncIterator](): AsyncIterator<T> }
interface Disposable { [Symbol.dispose](): void }
interface AsyncDisposable { [Symbol.asyncDispose](): void }
interface Error {
  name?: string; message?: string; stack?: string; cause?: unknown
  captureStackTrace?: any; isError?: any; prepareStackTrace?: any; stackTraceLimit?: number
}
interface PromiseLike<T> { then<R>(onValue?: (value: T) => R, onError?: any): PromiseLike<R> }
interface Promise<T> {
  then<R>(onValue?: (value: T) => R, onError?: any): Promise<R>
  catch<R>(onError?: (reason: any) => R): Promise<T | R>
  finally(onEnd?: any): Promise<T>
}
interface Array<T> {
  [key: string]: any
  length: number
  join(separator?: string): string
  at(index: number): T
  pop(): T
  shift(): T
  slice(start?: number, end?: number): T[]
  sort(compare?: (a: T, b: T) => any): T[]
  map<R>(convert: (item: T) => R): R[]
  flatMap<R>(convert: (item: T) => R[]): R[]
  forEach(visit: (item: T) => any): void
  some(test: (item: T) => any): boolean
  every(test: (item: T) => any): boolean
  find<R>(test: (item: T) => R): T | R
  filter<R>(test: (item: T) => R): (T | R)[]
}
interface Map<K, V> {
  [key: string]: any
  size: number
  [Symbol.iterator](): Iterator<[K, V]>
  entries(): Iterable<[K, V]>
  get(key: K): V
  values(): Iterable<V>
  forEach(visit: (value: V, key: K) => any): void
}

declare namespace Array {
  function from<T>(items: Iterable<T>): T[]
  function from(items: any, convert: any): any[]
}
declare namespace Object {
  function values<T>(object: T): T[keyof T][]
  function entries<T>(object: T): [string, T[keyof T]][]
}
declare namespace Promise {
  function all<T>(items: Iterable<T>): Promise<Awaited<T>[]>
}
declare namespace react {
  type FC<P> = (props: P) => any
  type FunctionComponent<P> = (props: P) => any
  type ComponentType<P> = (props: P) => any
  type ForwardRefExoticComponent<P> = (props: P) => any
  type NamedExoticComponent<P> = (props: P) => any
  type MemoExoticComponent<C> = C
  type PropsWithChildren<P> = P & { children?: any }
  type PropsWithoutRef<P> = P
  type RefAttributes<T> = { ref?: any; key?: any }
}
