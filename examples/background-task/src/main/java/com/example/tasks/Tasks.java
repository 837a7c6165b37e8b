package com.example.tasks;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A task's life. Each method is one transaction, or joins its MDB's: a row and its message commit together. */
@Stateless
public class Tasks {
    @Inject
    private JMSContext jms;

    @Inject
    private Database database;

    @Inject
    private Setup setup;

    public Task submit(String submitter, NewTask request) {
        String id = UUID.randomUUID().toString();
        database.update(
                "INSERT INTO task (id, submitter, submitted_at, label, number, status)"
                        + " VALUES (?, ?, CURRENT_TIMESTAMP, ?, ?, 'PENDING')",
                id,
                submitter,
                request.label(),
                request.number().toString());
        jms.createProducer().send(jms.createQueue(Queues.WORK), id);
        return get(id);
    }

    public Optional<Task> find(String submitter, String id) {
        return database.query("SELECT * FROM task WHERE submitter = ? AND id = ?", submitter, id).stream()
                .findFirst();
    }

    public List<Task> latest(String submitter) {
        return database.query(
                "SELECT * FROM task WHERE submitter = ? ORDER BY submitted_at DESC FETCH FIRST 50 ROWS ONLY",
                submitter);
    }

    /**
     * For the MDBs. The queue and the database commit one after the other, so a message can arrive just before its row.
     * The exception makes it come again.
     */
    public Task get(String id) {
        return database.query("SELECT * FROM task WHERE id = ?", id).stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Task " + id + " is not in the database"));
    }

    /** Only a task's first outcome counts, so a message that is sent twice does no harm. */
    public void finish(String id, Task.Status status, @Nullable String result) {
        Duration retention = setup.retention();
        int changed = database.update(
                "UPDATE task SET status = ?, result = ?, expires_at = ? WHERE id = ? AND status = 'PENDING'",
                status.name(),
                result,
                OffsetDateTime.now(ZoneOffset.UTC).plus(retention),
                id);
        if (changed == 1) {
            jms.createProducer().setDeliveryDelay(retention.toMillis()).send(jms.createQueue(Queues.EXPIRED), id);
        }
    }

    public void delete(String id) {
        database.update("DELETE FROM task WHERE id = ?", id);
    }
}
