package dev.waybill.tests.soak;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.WaybillServe;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * The insurance application under steady work, with an outage of a host each minute. The first third has a kill each minute too. The
 * rest is one process, since a kill would hide a leak. {@code trials/run soak} runs it.
 */
@EnabledIfSystemProperty(named = "soak.minutes", matches = "\\d+")
class SoakIT {
    private static final int MINUTES = Integer.getInteger("soak.minutes", 0);
    private static final int HOST_DELAY_MILLIS = 10;
    private static final int PAUSE_MILLIS = 500;
    private static final long MIB = 1 << 20;

    private final WaybillServe server = WaybillServe.with("--demo").set("JAVA_OPTS", "-Xmx512m");
    private final Random chance = new Random(1);

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    @Timeout(value = 7, unit = TimeUnit.DAYS)
    void nothingGrowsAndTheCountsBalance() throws Exception {
        server.start();
        Client admin = server.client("admin");
        admin.setHostDelay(HOST_DELAY_MILLIS);
        var desks = new Desks(server.client("agent1"), PAUSE_MILLIS);
        List<Vitals> lastProcess = new ArrayList<>();
        Instant start = Instant.now();
        int kills = MINUTES / 3;
        for (int minute = 1; minute <= MINUTES; minute++) {
            String host = Client.HOSTS.get(minute % 2);
            admin.setHost(host, false, HOST_DELAY_MILLIS);
            Thread.sleep(5000 + chance.nextInt(10_000));
            admin.setHost(host, true, HOST_DELAY_MILLIS);
            if (minute <= kills) {
                Thread.sleep(chance.nextInt(12_000));
                server.kill();
                server.start();
            }
            Thread.sleep(Math.max(
                    0,
                    Duration.between(Instant.now(), start.plusSeconds(60L * minute))
                            .toMillis()));
            Vitals vitals = Vitals.of(server);
            System.out.printf("Minute %d: %d changes, %s%n", minute, desks.count(), vitals);
            if (minute > kills) {
                lastProcess.add(vitals);
            }
        }
        desks.close();

        desks.assertBalancedAndStop(server);
        System.out.printf(
                "%d changes, %d requests repeated, %d kills, %d outages%n",
                desks.count(), desks.repeats.get(), kills, MINUTES);
        assertFlat(lastProcess);
    }

    /** The second quarter of the last process against its fourth, since the first has its warming up. */
    private static void assertFlat(List<Vitals> all) {
        List<Vitals> early = all.subList(all.size() / 4, Math.max(1, all.size() / 2));
        List<Vitals> late = all.subList(all.size() * 3 / 4, all.size());
        Function<ToLongFunction<Vitals>, Long> growth =
                figure -> late.stream().mapToLong(figure).min().orElseThrow()
                        - early.stream().mapToLong(figure).min().orElseThrow();
        var softly = new SoftAssertions();
        // The simulated hosts hold each change in memory too, at about 2 KB.
        softly.assertThat(growth.apply(Vitals::heapBytes))
                .as("the heap's growth")
                .isLessThan(24 * MIB);
        // This shows what RocksDB takes outside the heap, where its write buffers and cache fill slowly.
        softly.assertThat(growth.apply(Vitals::residentBytes))
                .as("the resident memory's growth")
                .isLessThan(64 * MIB);
        softly.assertThat(growth.apply(Vitals::threads))
                .as("the threads' growth")
                .isLessThan(10);
        softly.assertThat(growth.apply(Vitals::openFiles))
                .as("the open files' growth")
                .isLessThan(10);
        // It keeps up to four logs of 16 MiB, and the audit trail of every send and receive.
        softly.assertThat(growth.apply(Vitals::storeBytes))
                .as("the store's growth")
                .isLessThan(64 * MIB);
        // The database and the simulated hosts keep a record of each change.
        softly.assertThat(growth.apply(Vitals::otherBytes))
                .as("the other files' growth")
                .isLessThan(48 * MIB);
        softly.assertAll();
    }
}
