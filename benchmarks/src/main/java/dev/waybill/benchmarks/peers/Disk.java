package dev.waybill.benchmarks.peers;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Samples;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** The disk's limit: one thread appends 1 KiB and calls fdatasync, in a file that is already filled with zeros. */
public final class Disk {
    static final String RATE = "syncs/s";

    /** At the pace of the latency workload, at which the disk and the cores doze in between. */
    static final String LONE_MICROS = "us";

    private static final int FILE_BYTES = 16 << 20;
    private static final int PAGE_BYTES = 4096;

    private Disk() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (var file = FileChannel.open(Path.of(arguments[0], "disk"), CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
            var zeros = ByteBuffer.allocateDirect(PAGE_BYTES);
            for (int at = 0; at < FILE_BYTES; at += PAGE_BYTES) {
                file.write(zeros.clear(), at);
            }
            file.force(true);

            byte[] bytes = new byte[Client.BODY_BYTES];
            new SplittableRandom().nextBytes(bytes);
            var record = ByteBuffer.allocateDirect(bytes.length).put(bytes);
            long start = System.nanoTime();
            long syncs = 0;
            while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(1)) {
                file.write(record.clear(), syncs++ * bytes.length % FILE_BYTES);
                file.force(false);
            }
            Fork.report(RATE, syncs * 1e9 / (System.nanoTime() - start));

            var micros = new Samples();
            for (int i = 0; i < Trial.PACED_A_SECOND / 2; i++) {
                Thread.sleep(1000 / Trial.PACED_A_SECOND);
                long before = System.nanoTime();
                file.write(record.clear(), (long) i * bytes.length);
                file.force(false);
                micros.add((System.nanoTime() - before) / 1e3);
            }
            Fork.report(LONE_MICROS, micros.median());
        }
    }
}
