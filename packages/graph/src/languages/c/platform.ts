import { holds } from "@x/chunker/internal";

const onLinux = /^(1|_*linux_*|__unix_*|__GNUC__|__GLIBC__|__x86_64__|OS_LINUX|OS_POSIX)$/;
const elsewhere =
  /^(0|_*(WIN(32|64|DOWS|_?CE)|MSC_VER|MINGW\d*|CYGWIN|MSYS|APPLE|MACH|ANDROID|AIX|MVS|PASE|sun|hpux|sgi|QNX|HAIKU|VMS|GNU|OS2|MSDOS|AMIGA|EMSCRIPTEN|wasi|Fuchsia|DragonFly|\w+BSD(_kernel)?)_*|OS_(WIN|MACOSX|AIX|SOLARIS|\w+BSD))$/;

/** Whether a preprocessor condition holds in the default build, which is GCC on Linux; undefined if that is not enough to tell. */
export function holdsByDefault(condition: string): boolean | undefined {
  const plain = condition.replace(/\bdefined\b/g, "").replace(/\w+\s*[<>=!]=?\s*\w+/g, "comparison");
  const assuming = (other: boolean) => holds(plain, (name) => onLinux.test(name) || (other && !elsewhere.test(name)));
  const isDecided = (plain.match(/\w+/g) ?? []).some((name) => onLinux.test(name) || elsewhere.test(name));
  return isDecided && assuming(true) === assuming(false) ? assuming(true) : undefined;
}

const systemFunction = new RegExp(
  `^(${`v?(sn|as|s|f)?printf (m|c|re)alloc free mem(cpy|move|set|r?chr|mem|cmp) str(n?(len|dup|cmp|casecmp|cpy|cat)|l(cpy|cat))
  str(sep|tok_r|error(_r)?|casestr|ptime|tou?ll?) get(line|delim|opt(_long)?|timeofday|pagesize|addrinfo|nameinfo|ifaddrs|pid)
  free(addrinfo|ifaddrs) (un)?setenv mk[sd]temp (scan|open|read|close)dir (p|f)?(open|close|read|write) m(un)?map isatty
  poll select u?sleep nanosleep realpath basename dirname fsync ftruncate clock_gettime (gm|local)time_r timegm
  inet_(ntop|pton|aton) dl(open|sym|close|error) (pthread|sem|epoll)_[a-z_]+`.replace(/\s+/g, "|")})$`,
);

/** The functions of the C and POSIX libraries that projects commonly supply for systems that lack them. */
export const isSystemFunction = (name: string): boolean => systemFunction.test(name);
