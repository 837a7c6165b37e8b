package com.example.commands;

import dev.waybill.api.format.BodyFormatter;
import java.util.Map;
import java.util.Objects;

/** The name of one of the application's {@link Statement}s, and its parameters. It never holds SQL. */
public record Command(String statement, Map<String, String> parameters) {
    static final int MAX_BYTES = 16 * 1024;
    static final BodyFormatter<Command> JSON = BodyFormatter.json(Command.class).withMaxBytes(MAX_BYTES);

    public Command {
        Objects.requireNonNull(statement, "it names no statement");
        parameters = Objects.requireNonNullElse(parameters, Map.of());
    }
}
