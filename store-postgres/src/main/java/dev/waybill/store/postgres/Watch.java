package dev.waybill.store.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Keeps the session's lease, and reads the ledger for what other nodes and SQL have done. A notification only makes it look
 * sooner. It has a connection and a thread of its own, and does nothing slow.
 */
final class Watch {
    private static final long POLL_MILLIS = 100;

    /** However many notifications come. */
    private static final long SOONEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private static final long RENEWAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int SILENCE_MILLIS = 5_000;

    /** A session and a queue. */
    private static final Pattern RING = Pattern.compile("(\\d{1,10}) ([1-8]?\\d{1,18})");

    private final Database database;
    private final Session session;
    private final Reports reports;
    private final Chores chores;
    private final CatalogueLog log;
    private final Routine routine = new Routine("waybill-postgresql-watch", this::step, this::disconnect);
    private @Nullable Connection connection;
    private @Nullable PGConnection bell;
    private @Nullable String mark;
    private long breaks;
    private long renewedNanos;

    Watch(Database database, Session session, Reports reports, Chores chores, CatalogueLog log) {
        this.log = log;
        this.database = database;
        this.session = session;
        this.reports = reports;
        this.chores = chores;
    }

    /** Whatever commits after this returns is reported. */
    void start() {
        try {
            poll(connect());
            reports.catchUp();
        } catch (SQLException e) {
            disconnect();
            throw Database.failure(e);
        }
        routine.start();
    }

    void askToStop() {
        routine.askToStop();
    }

    void join() {
        routine.join();
    }

    private void step() {
        try {
            Connection open = connection != null ? connection : connect();
            awaitBell();
            if (System.nanoTime() - renewedNanos >= RENEWAL_NANOS) {
                renewedNanos = System.nanoTime();
                chores.noteRenewal(session.renew(open));
            }
            poll(open);
            reports.catchUp();
        } catch (SQLException e) {
            database.note(e);
            disconnect();
            throw Database.failure(e);
        }
    }

    private Connection connect() throws SQLException {
        Connection open = database.connect();
        connection = open;
        open.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
        // A server's data source may have its driver in another class loader. Polling then does all the work.
        if (open.isWrapperFor(PGConnection.class)) {
            Sql.of("LISTEN waybill").query(open, row -> true);
            bell = open.unwrap(PGConnection.class);
        }
        renewedNanos = System.nanoTime() - RENEWAL_NANOS;
        return open;
    }

    /** Returns when it is time to poll. */
    private void awaitBell() throws SQLException {
        long began = System.nanoTime();
        long waitNanos = TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS);
        if (bell == null) {
            LockSupport.parkNanos(waitNanos);
            return;
        }
        for (long left = waitNanos; left > 0; left = waitNanos - (System.nanoTime() - began)) {
            int millis = (int) TimeUnit.NANOSECONDS.toMillis(left) + 1;
            for (PGNotification heard : bell.getNotifications(Math.max(millis, PromptSockets.GLANCE_MILLIS + 1))) {
                long wanted = System.nanoTime() - began + answer(heard.getParameter());
                waitNanos = Math.min(waitNanos, Math.max(wanted, SOONEST_POLL_NANOS));
            }
        }
    }

    /** Anyone may notify, so the words are not trusted. Returns how long the next poll can wait. */
    private long answer(String words) {
        Matcher ring = RING.matcher(words);
        if (!ring.matches()) {
            return 0;
        } else if (Long.parseLong(ring.group(1)) == session.id()) {
            return TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS);
        }
        long queue = Long.parseLong(ring.group(2));
        reports.ring(queue);
        // The consumer that this has woken goes first. One with a selector needs the poll.
        return reports.isFollowed(queue) ? 0 : SOONEST_POLL_NANOS;
    }

    private void poll(Connection open) throws SQLException {
        Lease lease = session.lastRenewal();
        long breaksBefore = database.breaks();
        String from = breaksBefore == breaks ? mark : null;
        List<Change> changes = new ArrayList<>();
        record Heading(String mark, boolean lost, boolean anyChange, long catalogueVersion) {}
        List<Heading> headings = new ArrayList<>(1);
        Sql.of(
                        "SELECT *, (SELECT waybill.catalogue_version()) AS version FROM waybill.news(?::waybill.mark, ?)",
                        from,
                        session.id())
                .query(
                        open,
                        row -> row.getObject(1) == null
                                ? headings.add(new Heading(
                                        row.getString(8),
                                        row.getBoolean(9),
                                        row.getBoolean(10),
                                        row.getLong("version")))
                                : changes.add(Change.read(row)));
        database.noteAnswer();
        Heading heading = headings.get(0);
        mark = heading.mark();
        breaks = breaksBefore;
        if (heading.lost()) {
            reports.noteLoss();
        }
        if (heading.anyChange()) {
            chores.noteChange();
        }
        reports.tell(changes);
        log.polled(open, heading.catalogueVersion(), lease);
    }

    private void disconnect() {
        try (Connection open = connection) {
            if (open != null && bell != null) {
                Sql.of("UNLISTEN waybill").query(open, row -> true);
            }
        } catch (SQLException alreadyGone) {
            // Its listening went with it.
        } finally {
            connection = null;
            bell = null;
        }
    }
}
