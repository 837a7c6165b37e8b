package dev.waybill.signin;

import dev.waybill.api.Caller;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A signed-in browser. Its cookie holds the {@code id}, and its page sends the {@code csrfToken} with every write. */
public record Session(String id, String csrfToken, String user, Caller caller, Instant started, Instant lastUsed) {
    public boolean isProvedBy(@Nullable String token) {
        return token != null && Secrets.same(token, csrfToken);
    }

    Session usedAt(Instant now) {
        return new Session(id, csrfToken, user, caller, started, now);
    }

    @Override
    public String toString() {
        return "Session of " + user;
    }
}
