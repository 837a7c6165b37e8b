package com.example.commands;

import dev.waybill.api.format.BodyFormatter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of a command.
 *
 * @param command null if the body was no command
 * @param rows a query's result, by column
 */
public record Answer(
        @Nullable Command command,
        Outcome outcome,
        @Nullable String reason,
        @Nullable Integer changed,
        @Nullable List<Map<String, String>> rows) {
    static final BodyFormatter<Answer> JSON = BodyFormatter.json(Answer.class);

    /** Only a command that is done has changed anything. */
    public enum Outcome {
        DONE,
        /** The command is wrong, or the database's rules forbid it. */
        REFUSED,
        /** It became a dead letter. */
        FAILED
    }

    static Answer ofChange(Command command, int changed) {
        return new Answer(command, Outcome.DONE, null, changed, null);
    }

    static Answer ofQuery(Command command, List<Map<String, String>> rows) {
        return new Answer(command, Outcome.DONE, null, null, rows);
    }

    static Answer refused(@Nullable Command command, @Nullable String reason) {
        return new Answer(command, Outcome.REFUSED, reason, null, null);
    }

    static Answer failed(@Nullable Command command, String reason) {
        return new Answer(command, Outcome.FAILED, reason, null, null);
    }
}
