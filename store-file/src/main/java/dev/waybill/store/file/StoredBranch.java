package dev.waybill.store.file;

import dev.waybill.engine.codec.Decoder;
import java.util.ArrayList;
import java.util.List;

/** A prepared batch as the store has it. */
record StoredBranch(String owner, List<Put> puts, List<Remove> removes) {
    record Put(Content content, List<Long> queues) {}

    record Remove(long queue, long id) {}

    static StoredBranch decode(byte[] value) {
        var in = new Decoder(value);
        var branch = new StoredBranch(
                in.getString(),
                in.getAll(put -> new Put(Content.decode(put), put.getAll(Decoder::getLong))),
                new ArrayList<>());
        while (in.hasMore()) {
            branch.removes().add(new Remove(in.getLong(), in.getLong()));
        }
        return branch;
    }
}
