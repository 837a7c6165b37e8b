package com.example.tasks;

import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** What the submitter sees. A task has a result when it is done, and an expiry when it is no longer pending. */
public record Task(
        String id,
        String label,
        String number,
        Status status,
        @Nullable String result,
        @Nullable OffsetDateTime expiresAt) {

    public enum Status {
        PENDING,
        DONE,
        FAILED
    }
}
