package dev.waybill.insurance.domain;

import jakarta.ejb.ApplicationException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Fields that the agent must correct, each with its own message. */
@ApplicationException(rollback = true)
public final class InvalidFields extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final LinkedHashMap<String, String> messages;

    public InvalidFields(Map<String, String> messages) {
        super(String.join(" ", messages.values()));
        this.messages = new LinkedHashMap<>(messages);
    }

    public InvalidFields(String field, String message) {
        this(Map.of(field, message));
    }

    public Map<String, String> messages() {
        return Collections.unmodifiableMap(messages);
    }
}
