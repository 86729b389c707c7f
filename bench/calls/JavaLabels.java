// Labels every call in a tree of Java sources with javac, in the format of the calls suite.
// Usage: java bench/calls/JavaLabels.java SOURCE_FOLDER > labels.jsonl
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class JavaLabels extends TreePathScanner<Void, Void> {
  static Path root;
  static Trees trees;

  public static void main(String[] arguments) throws Exception {
    root = Path.of(arguments[0]).toAbsolutePath();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    List<Path> sources = Files.walk(root).filter(path -> path.toString().endsWith(".java")).sorted().toList();
    JavacTask task = (JavacTask) compiler.getTask(null, files, problem -> {}, null, null, files.getJavaFileObjectsFromPaths(sources));
    trees = Trees.instance(task);
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) new JavaLabels().scan(unit, null);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    long end = trees.getSourcePositions().getEndPosition(unit, call.getMethodSelect());
    if (end > 0 && trees.getElement(getCurrentPath()) instanceof ExecutableElement method && method.getKind() == ElementKind.METHOD) {
      TreePath target = trees.getPath(method);
      String targets = target == null ? "" : "{" + placeOf(target) + "}";
      System.out.printf("{%s,\"name\":\"%s\",\"targets\":[%s]}%n", place(unit, end - 1), method.getSimpleName(), targets);
    }
    return super.visitMethodInvocation(call, nothing);
  }

  /** A method's name follows its result type, and so is taken to be on the line where that ends. */
  static String placeOf(TreePath method) {
    CompilationUnitTree unit = method.getCompilationUnit();
    return place(unit, trees.getSourcePositions().getEndPosition(unit, ((MethodTree) method.getLeaf()).getReturnType()));
  }

  static String place(CompilationUnitTree unit, long offset) {
    Path path = root.relativize(Path.of(unit.getSourceFile().toUri()));
    return "\"path\":\"" + path + "\",\"line\":" + unit.getLineMap().getLineNumber(offset);
  }
}
