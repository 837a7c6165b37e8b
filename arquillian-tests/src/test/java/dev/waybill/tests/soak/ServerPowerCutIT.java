package dev.waybill.tests.soak;

import static org.awaitility.Awaitility.await;

import dev.waybill.engine.Mounts;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Snapshot;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workload;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The whole data folder loses what was not synced: the store, Payara's transaction log and the database. {@code trials/run power} runs it. */
@EnabledIfSystemProperty(named = "power.cuts", matches = "\\d+")
@Timeout(value = 1, unit = TimeUnit.DAYS)
class ServerPowerCutIT {
    private static final int CUTS = Integer.getInteger("power.cuts", 0);
    private static final int IMAGE_MEGABYTES = 2000;

    private final Mounts mounts = new Mounts();
    private Path image;
    private Path disk;
    private WaybillServe server;

    @BeforeEach
    void startOnADiskOfItsOwn() throws Exception {
        Path folder = Workspace.newFolder("power");
        image = Mounts.newImage(folder.resolve("image"), IMAGE_MEGABYTES);
        disk = mounts.ext4(image, folder.resolve("disk"));
        Path data = Files.createDirectory(disk.resolve("data"));
        // The hosts stand for other machines, which keep their power.
        Files.createSymbolicLink(data.resolve("simulated-hosts"), Files.createDirectory(folder.resolve("hosts")));
        server = new WaybillServe(data, "--demo").started();
    }

    @AfterEach
    void stop() throws Exception {
        try (mounts) {
            server.close();
        }
        Files.delete(image);
    }

    @Test
    void betweenTwoCommitsJustAfterTheFirstStart() throws Exception {
        Workload workload = Workload.startOn(server);
        workload.killBetweenTwoCommits(server);

        mounts.cutPower(disk, image);
        server.start();

        workload.assertFinishesOn(server);
    }

    @Test
    void againAndAgainUnderLoad() throws Exception {
        server.client("admin").setHostDelay(0);
        var desks = new Desks(server.client("agent1"), 20);
        var chance = new Random(1);
        int inDoubt = 0;
        for (int cut = 0; cut < CUTS; cut++) {
            long target = desks.count() + 1 + chance.nextInt(400);
            await().atMost(Command.PATIENCE).until(() -> desks.count() >= target);
            server.kill();
            mounts.cutPower(disk, image);
            Snapshot files = Snapshot.of(server);
            inDoubt += files.inWaybill().size() + files.inDatabase().size();
            server.start();
        }
        desks.close();

        desks.assertBalancedAndStop(server);
        System.out.printf(
                "%d power cuts of a server, %d changes, %d branches left in doubt%n", CUTS, desks.count(), inDoubt);
    }
}
