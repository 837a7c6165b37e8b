package dev.waybill.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** File systems that a trial makes for itself. It needs root, and undoes them all. */
public final class Mounts implements AutoCloseable {
    private final Deque<Path> mounted = new ArrayDeque<>();

    public Path tmpfs(Path at, int megabytes) throws IOException {
        return mount(at, "-t", "tmpfs", "-o", "size=" + megabytes + "m", "tmpfs");
    }

    public Path noexec(Path at) throws IOException {
        return mount(at, "-t", "tmpfs", "-o", "size=200m,noexec", "tmpfs");
    }

    public static Path newImage(Path image, int megabytes) throws IOException {
        run("truncate", "-s", megabytes + "M", image.toString());
        run("mkfs.ext4", "-q", "-E", "lazy_itable_init=0,lazy_journal_init=0,nodiscard", image.toString());
        return image;
    }

    /** Its journal commits only when something is synced. */
    public Path ext4(Path image, Path at) throws IOException {
        return mount(at, "-t", "ext4", "-o", "loop,commit=3600", image.toString());
    }

    /** The image holds only what the file system has given its device, which is what a power cut leaves. */
    public static void copyBetweenWrites(Path mounted, Path image, Path copy) throws IOException {
        Path device = Path.of(run("findmnt", "-no", "SOURCE", mounted.toString()));
        Path counters = Path.of("/sys/block").resolve(device.getFileName()).resolve("stat");
        for (String before = null; !Files.readString(counters).equals(before); ) {
            before = Files.readString(counters);
            run("cp", "--sparse=always", image.toString(), copy.toString());
        }
    }

    /** Mounts, in the disk's place, what a power cut would leave of it. Whatever wrote to it must have ended. */
    public void cutPower(Path at, Path image) throws IOException {
        Path left = image.resolveSibling("after-the-cut");
        copyBetweenWrites(at, image, left);
        run("umount", at.toString());
        mounted.remove(at);
        ext4(Files.move(left, image, StandardCopyOption.REPLACE_EXISTING), at);
    }

    /** As another program would. Returns the file. */
    public static Path fill(Path disk) throws IOException {
        Path filler = disk.resolve("filler");
        try (var out = new FileOutputStream(filler.toFile(), true)) {
            while (true) {
                out.write(new byte[4096]);
            }
        } catch (IOException full) {
            assertThat(full).hasMessageContaining("No space left");
        }
        return filler;
    }

    @Override
    public void close() throws IOException {
        while (!mounted.isEmpty()) {
            run("umount", "--lazy", mounted.pop().toString());
        }
    }

    public static String run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(process.onExit().join().exitValue())
                .as("%s: %s", List.of(command), output)
                .isZero();
        return output;
    }

    private Path mount(Path at, String... arguments) throws IOException {
        Files.createDirectories(at);
        run(Stream.of(Stream.of("mount"), Stream.of(arguments), Stream.of(at.toString()))
                .flatMap(words -> words)
                .toArray(String[]::new));
        mounted.push(at);
        return at;
    }
}
