// Compiles the Java files under the working folder, without writing classes, once for each line of input.
// It prints each error as "path<TAB>line<TAB>message", and then an empty line.
import com.sun.source.util.JavacTask;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

public class Check {
  public static void main(String[] arguments) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var options = List.of("-proc:none", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW");
    var paths =
        Files.walk(Path.of("").toAbsolutePath())
            .filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"))
            .toList();
    for (var input = new Scanner(System.in); input.hasNextLine(); System.out.println()) {
      input.nextLine();
      var found = new DiagnosticCollector<JavaFileObject>();
      try (var files = compiler.getStandardFileManager(null, null, null)) {
        ((JavacTask) compiler.getTask(null, files, found, options, null, files.getJavaFileObjectsFromPaths(paths))).analyze();
      }
      for (var error : found.getDiagnostics()) {
        if (error.getKind() != Diagnostic.Kind.ERROR) continue;
        var message = error.getMessage(null).replaceAll("\\s+", " ");
        System.out.println(error.getSource().getName() + "\t" + error.getLineNumber() + "\t" + message);
      }
    }
  }
}
