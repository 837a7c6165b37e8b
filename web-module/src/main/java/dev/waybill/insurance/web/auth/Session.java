package dev.waybill.insurance.web.auth;

import java.time.Instant;
import java.util.Set;

/** A signed-in browser. Its cookie holds the {@code id}, and its page sends the {@code csrfToken} with every write. */
record Session(String id, String csrfToken, String user, Set<String> roles, Instant started, Instant lastUsed) {
    static final String COOKIE = "insurance_session";

    /** The request attribute that holds the session, if that is how the caller was recognised. */
    static final String ATTRIBUTE = Session.class.getName();

    Session usedAt(Instant now) {
        return new Session(id, csrfToken, user, roles, started, now);
    }

    @Override
    public String toString() {
        return "Session of " + user;
    }
}
