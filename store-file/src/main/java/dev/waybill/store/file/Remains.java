package dev.waybill.store.file;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocksdb.Options;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;

/** Gathers, in a database of its own, the latest value of each key that a damaged store's tables and logs still have. */
final class Remains {
    /** Before a key, it holds the sequence of that key's value. The store's own keys begin with capitals. */
    private static final byte[] SEQUENCE_OF = {'s'};

    private final Database gathered;
    private final Consumer<String> damage;

    Remains(Database gathered, Consumer<String> damage) {
        this.gathered = gathered;
        this.damage = damage;
    }

    void gatherFrom(Path database) throws IOException {
        List<Path> files;
        try (Stream<Path> listing = Files.list(database)) {
            files = listing.filter(file -> String.valueOf(file.getFileName()).matches("\\d{1,9}\\.(sst|log)"))
                    .sorted()
                    .toList();
        }
        for (Path file : files) {
            try {
                if (!(file.toString().endsWith(".sst") ? readTable(file) : readLog(file))) {
                    damage.accept(file + " is damaged, and its good parts were read.");
                }
            } catch (IOException e) {
                damage.accept(file + " cannot be read to its end: " + e.getMessage());
            }
        }
    }

    private boolean readTable(Path file) throws IOException {
        var table = new TableFile(Files.readAllBytes(file));
        long records;
        try (var options = new Options();
                var reader = new SstFileReader(options)) {
            reader.open(file.toString());
            reader.verifyChecksum();
            records = reader.getTableProperties().getNumEntries();
        } catch (RocksDBException damaged) {
            table.readGoodBlocks(this::keepIfLatest);
            return false;
        }
        return table.readSound(records, this::keepIfLatest);
    }

    private boolean readLog(Path file) throws IOException {
        int number = Integer.parseInt(String.valueOf(file.getFileName()).replace(".log", ""));
        try (InputStream in = Files.newInputStream(file)) {
            return new LogFile(number, this::keepIfLatest).read(in);
        }
    }

    private void keepIfLatest(RawRecord record) {
        byte[] sequenceKey = Encoder.join(SEQUENCE_OF, record.key());
        byte[] known = gathered.get(sequenceKey);
        if (known != null && new Decoder(known).getLong() >= record.sequence()) {
            return;
        }
        var changes = new Changes();
        changes.put(sequenceKey, new Encoder().putLong(record.sequence()).toBytes());
        if (record.value() == null) {
            changes.delete(record.key());
        } else {
            changes.put(record.key(), record.value());
        }
        gathered.write(changes);
    }
}
