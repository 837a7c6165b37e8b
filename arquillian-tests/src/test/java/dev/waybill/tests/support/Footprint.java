package dev.waybill.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a server holds after a full collection. It reads Linux's {@code /proc}.
 *
 * @param applicationCopies what holds each copy of a class of the application
 * @param adapterCopies the same for Waybill's adapter
 * @param engineCopies the same for its engine
 * @param engineThreads the threads that run Waybill's code, and RocksDB's own
 * @param nativeLibraries the copies of RocksDB in memory
 * @param locks the open lock files of the store
 * @param deletedFiles the files of the domain that are open, although they are gone
 */
public record Footprint(
        List<String> applicationCopies,
        List<String> adapterCopies,
        List<String> engineCopies,
        long engineThreads,
        long nativeLibraries,
        long locks,
        long deletedFiles) {

    public static Footprint of(PayaraDomain domain, Class<?> application) throws IOException {
        String pid = Long.toString(domain.process().pid());
        Path process = Path.of("/proc", pid);
        jcmd(pid, "GC.run");
        List<String> threads = List.of(jcmd(pid, "Thread.print").split("\n\n", -1));
        List<String> files = Command.run("lsof", "-w", "-p", pid, "-a", "-d", "0-65535", "-F", "n")
                .lines()
                .filter(line -> line.contains(domain.folder().toString()))
                .toList();
        Path dump = domain.folder().resolveSibling("heap.hprof");
        jcmd(pid, "GC.heap_dump \"" + dump + "\"");
        try (HeapDump heap = new HeapDump(dump)) {
            return new Footprint(
                    heap.copies(application.getName()),
                    heap.copies("dev.waybill.adapter.WaybillResourceAdapter"),
                    heap.copies("dev.waybill.engine.Engine"),
                    threads.stream()
                                    .filter(stack -> stack.contains("at dev.waybill."))
                                    .count()
                            + nativeThreads(process).stream()
                                    .filter(name -> name.startsWith("rocksdb"))
                                    .count(),
                    Files.readAllLines(process.resolve("maps")).stream()
                            .filter(line -> line.contains("librocksdbjni"))
                            .map(line -> line.substring(line.indexOf('/')))
                            .distinct()
                            .count(),
                    files.stream()
                            .filter(file -> file.matches("(?i).*/store/.*lock.*"))
                            .count(),
                    files.stream().filter(file -> file.endsWith("(deleted)")).count());
        } finally {
            Files.delete(dump);
        }
    }

    private static List<String> nativeThreads(Path process) throws IOException {
        List<String> names = new ArrayList<>();
        try (Stream<Path> tasks = Files.list(process.resolve("task"))) {
            for (Path task : tasks.toList()) {
                try {
                    names.add(Files.readString(task.resolve("comm")));
                } catch (IOException ended) {
                    // A thread that has ended is not left behind.
                }
            }
        }
        return names;
    }

    private static String jcmd(String pid, String command) {
        return Command.run(Path.of(System.getProperty("java.home"), "bin/jcmd").toString(), pid, command);
    }
}
