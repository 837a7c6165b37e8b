package dev.waybill.engine.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A kind of store that can rescue what is whole in a damaged one. */
public interface Salvaging {
    /** The queue for payloads whose entries are lost, so that nothing says where they were. */
    long STRAYS = 1L << 54;

    /**
     * Makes a new store, and changes nothing in the damaged one. Its prepared branches are all {@link PreparedBranch#restored}.
     *
     * @param finish gets the new store before anyone else can open it
     */
    void salvage(String location, Path into, Observer observer, Consumer<Store> finish) throws IOException;

    interface Observer {
        void damage(String sentence);

        /** The store had counted so many more entries in a queue than were found. */
        void missing(long queue, long entries);
    }
}
