package dev.waybill.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs a measurement in a JVM of its own, so that none inherits another's heap or compiled code.
 *
 * @param wrapper a command that runs the JVM, or nothing
 * @param jars picks the class path's entries by their file names
 */
public record Fork(List<String> wrapper, String heap, Predicate<String> jars) {
    private static final String FIGURE = "FIGURE\t";

    public interface Task {
        void run() throws Exception;
    }

    /** Gives what the JVM {@link #report}ed, in order. */
    public Map<String, Double> run(Class<?> main, Object... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+UseG1GC",
                "-XX:+AlwaysPreTouch",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                classPath(),
                main.getName()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
        if (jvm.waitFor() != 0) {
            throw new IOException(main.getSimpleName() + " " + List.of(arguments) + " failed:\n" + output);
        }
        Map<String, Double> figures = new LinkedHashMap<>();
        output.lines()
                .filter(line -> line.startsWith(FIGURE))
                .map(line -> line.split("\t", -1))
                .forEach(fields -> figures.put(fields[1], Double.valueOf(fields[2])));
        return figures;
    }

    /** For the forked JVM. */
    public static void report(String figure, double value) {
        System.out.println(FIGURE + figure + "\t" + value);
    }

    /** Starts a thread in the forked JVM. Its failure fails the measurement. */
    public static Thread spawn(Task task) {
        var thread = new Thread(() -> orHalt(task));
        thread.start();
        return thread;
    }

    public static void orHalt(Task task) {
        try {
            task.run();
        } catch (Exception | Error failure) {
            failure.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        }
    }

    private String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.endsWith(".jar") || jars.test(new File(entry).getName()))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
