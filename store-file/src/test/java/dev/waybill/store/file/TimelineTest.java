package dev.waybill.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void eachKeyIsGivenAsSoonAsItsTimeComesHoweverFarTheLastSearchLooked(long seed, @TempDir Path path)
            throws IOException {
        var random = new Random(seed);
        var waiting = new TreeSet<byte[]>(Arrays::compareUnsigned);
        long now = 10_000;
        try (StoreFolder folder = StoreFolder.open(path);
                Database database = Database.open(folder)) {
            var timeline = new Timeline(database, Keys.DUE);
            for (int step = 0; step < 2000; step++) {
                var changes = new Changes();
                if (random.nextInt(3) == 0) {
                    byte[] key = Keys.DUE.of(now + random.nextInt(-200, 2500), step);
                    changes.put(key, new byte[0]);
                    timeline.expect(key);
                    waiting.add(key);
                } else {
                    now += random.nextInt(-50, 200);
                    int limit = 1 + random.nextInt(3);
                    List<byte[]> due = new ArrayList<>(waiting.headSet(Keys.DUE.of(now + 1)));
                    due = due.subList(0, Math.min(limit, due.size()));

                    assertThat(timeline.takeReached(now, limit)).containsExactlyElementsOf(due);

                    due.forEach(changes::delete);
                    due.forEach(waiting::remove);
                }
                database.write(changes);
            }
        }
    }
}
