package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Account;
import dev.waybill.security.AccountStorage;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps users in the store's catalogue. */
public final class StoredAccounts implements AccountStorage {
    private static final String KEY_PREFIX = "user/";
    private static final int FORMAT = 1;

    private final Store store;

    public StoredAccounts(Store store) {
        this.store = store;
    }

    @Override
    public @Nullable Account find(String name) {
        CatalogueEntry entry = store.readCatalogue(KEY_PREFIX + name);
        return entry == null ? null : decode(entry.value());
    }

    @Override
    public void create(Account account) {
        write(account, CatalogueEntry.ABSENT);
    }

    @Override
    public void replace(Account old, Account updated) {
        CatalogueEntry entry = store.readCatalogue(KEY_PREFIX + old.name());
        if (entry == null || !decode(entry.value()).equals(old)) {
            throw new WaybillException(ErrorCode.CONFLICT, "User '" + old.name() + "' was changed by somebody else");
        }
        write(updated, entry.version());
    }

    private void write(Account account, long expectedVersion) {
        var out = new Encoder().putByte(FORMAT).putString(account.name()).putString(account.passwordHash());
        account.groups().forEach(out::putString);
        store.commit(new Batch().change(KEY_PREFIX + account.name(), expectedVersion, out.toBytes()))
                .await();
    }

    private static Account decode(byte[] stored) {
        var in = new Decoder(stored).expectVersion(FORMAT, "user");
        String name = in.getString();
        String passwordHash = in.getString();
        Set<String> groups = new HashSet<>();
        while (in.hasMore()) {
            groups.add(in.getString());
        }
        return new Account(name, groups, passwordHash);
    }
}
