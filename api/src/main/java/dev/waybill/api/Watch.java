package dev.waybill.api;

import jakarta.jms.Message;
import java.time.Duration;
import java.util.Optional;

/** Peeks at each of a queue's messages as it can be received, beginning with those that wait already. For one thread. */
public interface Watch extends AutoCloseable {
    /** Leaves the message where it is. Empty once the time is up, or this is closed. */
    Optional<Message> next(Duration timeout) throws InterruptedException;

    /** Any thread may call it. */
    @Override
    void close();
}
