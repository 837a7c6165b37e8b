package dev.waybill.signin;

import dev.waybill.api.Caller;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The open sessions, in memory. An open page polls and so is never idle, which is why there is a limit on age too. */
final class Sessions {
    static final Duration LONGEST_IDLE = Duration.ofMinutes(30);
    static final Duration LONGEST_LIFE = Duration.ofHours(12);
    static final int MOST_PER_USER = 20;

    private final Map<String, Session> byId = new ConcurrentHashMap<>();

    synchronized Session start(String user, Caller caller, Instant now) {
        byId.values().removeIf(session -> isOver(session, now));
        byId.values().stream()
                .filter(session -> session.user().equals(user))
                .sorted(Comparator.comparing(Session::lastUsed).reversed())
                .skip(MOST_PER_USER - 1)
                .forEach(this::end);
        Session session = new Session(Secrets.random(), Secrets.random(), user, caller, now, now);
        byId.put(session.id(), session);
        return session;
    }

    Optional<Session> use(String id, Instant now) {
        return Optional.ofNullable(
                byId.computeIfPresent(id, (key, session) -> isOver(session, now) ? null : session.usedAt(now)));
    }

    void end(Session session) {
        byId.remove(session.id());
    }

    private static boolean isOver(Session session, Instant now) {
        return now.isAfter(session.lastUsed().plus(LONGEST_IDLE))
                || now.isAfter(session.started().plus(LONGEST_LIFE));
    }
}
