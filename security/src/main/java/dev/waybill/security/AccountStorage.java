package dev.waybill.security;

import org.jspecify.annotations.Nullable;

/** Where accounts are kept. Thread-safe; names arrive in lower case, and a write is durable on return. */
public interface AccountStorage {
    @Nullable
    Account find(String name);

    /** Fails with {@code CONFLICT} if what is stored is no longer {@code old}. */
    void replace(Account old, Account updated);
}
