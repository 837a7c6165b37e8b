package dev.waybill.signin;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class SessionsTest {
    private static final Instant NOW = Instant.parse("2026-01-05T09:00:00Z");

    private final Sessions sessions = new Sessions();
    private final Session session = sessions.start("ann", null, NOW);

    @Test
    void anIdleSessionEnds() {
        assertThat(sessions.use(session.id(), NOW.plus(Sessions.LONGEST_IDLE).plusSeconds(1)))
                .isEmpty();
    }

    @Test
    void pollingDoesNotKeepASessionPastItsLife() {
        Instant end = NOW.plus(Sessions.LONGEST_LIFE);
        for (Instant time = NOW; !time.isAfter(end); time = time.plusSeconds(600)) {
            assertThat(sessions.use(session.id(), time)).isPresent();
        }
        assertThat(sessions.use(session.id(), end.plusSeconds(1))).isEmpty();
    }

    @Test
    void signingInOverAndOverEndsOnlyThatUsersOldestSessions() {
        Session other = sessions.start("bob", null, NOW);
        for (int i = 1; i <= Sessions.MOST_PER_USER; i++) {
            sessions.start("ann", null, NOW.plusSeconds(i));
        }
        assertThat(sessions.use(session.id(), NOW)).isEmpty();
        assertThat(sessions.use(other.id(), NOW)).isPresent();
    }
}
