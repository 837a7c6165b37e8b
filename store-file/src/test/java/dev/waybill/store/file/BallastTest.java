package dev.waybill.store.file;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a disk of which the test says how much others have left. */
class BallastTest {
    private static final long BUFFER_BYTES = 1024;

    private Path file;
    private Ballast ballast;
    private long buffersLeft;

    @BeforeEach
    void fillTheDiskMostOfTheWay(@TempDir Path folder) throws IOException {
        file = folder.resolve("BALLAST");
        ballast = new Ballast(
                folder,
                BUFFER_BYTES,
                () -> Math.max(0, buffersLeft * BUFFER_BYTES - file.toFile().length()));
        leave(50);
        assertThat(file).hasSize(ballast.heldBytes()).isNotEmptyFile();
    }

    @Test
    void itGivesConsumersItsRoomAndThenRefusesUntilThereIsMore() {
        leave(8);
        ballast.requireRoomToWrite();
        assertThat(file).doesNotExist();

        leave(1);
        assertFails(ErrorCode.FULL, "is full", ballast::requireRoomToWrite);

        buffersLeft = 3;
        ballast.requireRoomToWrite();
    }

    @Test
    void aProgramThatIsStillFillingTheDiskDoesNotGetIt() {
        leave(9);
        assertThat(file).exists();

        leave(8);
        assertThat(file).doesNotExist();
    }

    @Test
    void itGoesOnceTheDiskHasPlentyOfRoomAgain() {
        leave(Ballast.KEPT_BELOW_BYTES / BUFFER_BYTES);
        assertThat(file).exists();

        leave(Ballast.KEPT_BELOW_BYTES / BUFFER_BYTES + 100);
        assertThat(file).doesNotExist();
    }

    private void leave(long buffers) {
        buffersLeft = buffers;
        ballast.tend();
    }
}
