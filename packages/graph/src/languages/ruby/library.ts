/** What is known of Ruby's core. Its containers are filled after they are made, so their items have no known type. */
export const library = `
String
  + * % b chomp chop downcase upcase capitalize strip lstrip rstrip sub gsub tr delete squeeze encode force_encoding ljust rjust(): String
  split chars bytes lines scan unpack(): Array
Array
  + - & | map collect flat_map filter_map select filter reject compact flatten uniq sort sort_by reverse concat push(): Array
  join pack(): String
Hash
  merge merge! select reject slice except compact transform_keys transform_values(): Hash
  keys values map(): Array
Numeric
  + - * / % abs round floor ceil(): Numeric
`;

const words = (text: string) => new Set(text.trim().split(/\s+/));

/** Methods that give the same core type whatever they are called on. */
export const conversions = new Map(
  Object.entries({
    String: "to_s to_str inspect to_json",
    Symbol: "to_sym",
    Numeric: "to_i to_f",
    Array: "to_a",
  }).flatMap(([type, methods]) => methods.split(" ").map((method) => [method, type] as const)),
);

/** A `class String` of ours adds to the core class, and does not define it. */
export const coreClasses = words(`
  Array BasicObject Class Comparable Date DateTime Dir Enumerable Enumerator Exception FalseClass File Float Hash IO
  Integer Kernel Module NilClass Numeric Object Pathname Proc Range Regexp Set StandardError String StringIO Struct
  Symbol Thread Time TrueClass URI`);

/** Outside classes whose instances answer with the methods of other objects. */
export const proxies = words("Class Module Struct Delegator SimpleDelegator WeakRef Object BasicObject");

/** The methods that every object has. */
export const objectMethods = words(`
  ! != == === =~ Array Float Hash Integer Rational String __dir__ __method__ __send__ abort at_exit autoload binding
  block_given? caller catch class clone define_singleton_method dup enum_for eql? equal? eval exit extend fail format
  freeze frozen? gets hash inspect instance_eval instance_exec instance_of? instance_variable_defined?
  instance_variable_get instance_variable_set instance_variables is_a? itself kind_of? lambda load loop method methods
  nil? object_id open p pp print printf proc public_send puts raise rand require require_relative respond_to? send
  singleton_class sleep sprintf system tap then throw to_enum to_s trap warn`);

/** The methods that every class and module has. */
export const moduleMethods = words(`
  alias_method allocate ancestors attr attr_accessor attr_reader attr_writer class_eval class_exec const_defined?
  const_get const_set define_method deprecate_constant include include? instance_method instance_methods
  method_defined? module_eval module_function name prepend private private_class_method private_constant protected
  public remove_const remove_method ruby2_keywords superclass undef_method`);
