package dev.waybill.store.file;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;

/** What comes before a store's format changes. */
final class Upgrade {
    private static final Logger LOG = System.getLogger(Upgrade.class.getName());

    private Upgrade() {}

    /** Leaves a whole store of the old format within the folder. Its tables are links, so at first it takes next to no room. */
    static void keepCheckpoint(StoreFolder folder, Database database) throws IOException {
        if (!folder.needsUpgrade()) {
            return;
        }
        String format = folder.storedFormat();
        Path kept = folder.path().resolve("before-upgrade-from-" + format.substring(format.lastIndexOf(' ') + 1));
        // One that is there is from a start that did not get as far as the upgrade, or was undone.
        StoreFolder.deleteTree(kept);
        long sequence = database.checkpoint(StoreFolder.databaseIn(StoreFolder.createForOwner(kept)));
        StoreFolder.seal(kept, format, sequence);
        StoreFolder.syncDirectory(folder.path());
        LOG.log(
                Level.INFO,
                "The store is being upgraded. " + kept + " keeps it as it was; delete that once you will not go back");
    }
}
