package dev.waybill.cli.admin.door;

import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Spelling;
import dev.waybill.cli.admin.terminal.Words;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Adds to a refusal the queues that a mistyped name may have meant. It knows only those that the caller may see. */
public final class GuessingDoor implements Door {
    private final Door door;
    private final List<String> typed;

    public GuessingDoor(Door door, List<String> typed) {
        this.door = door;
        this.typed = typed;
    }

    @Override
    public Answer send(String method, String target, Map<String, String> headers, byte[] body) throws IOException {
        try {
            return door.send(method, target, headers, body);
        } catch (Exit.Failure failure) {
            String words = String.valueOf(failure.getMessage());
            // A queue that the caller may not see is refused in the same words, whether or not it exists.
            boolean mayBeMistyped = failure.exit == Exit.NOT_FOUND || words.contains("lacks the right");
            String guess = mayBeMistyped ? guess(words) : "";
            throw guess.isEmpty() ? failure : failure.exit.because(withGuess(words, guess));
        }
    }

    @Override
    public void close() {
        door.close();
    }

    /** A refusal for a right ends in a command, which must stay fit to paste. */
    private static String withGuess(String words, String guess) {
        return words.contains("waybill acl")
                ? guess.strip() + " " + words
                : words.replaceFirst("\\.$", "") + "." + guess;
    }

    private String guess(String refusal) throws IOException {
        for (String name : typed) {
            String whole = name.strip().startsWith("system$")
                    ? name.strip()
                    : name.strip().replaceFirst(";.*", "");
            if (refusal.contains("'" + whole + "'")) {
                List<String> visible = door.get("/queues").asJsonArray().stream()
                        .map(queue -> Words.text(queue.asJsonObject(), "name"))
                        .toList();
                return visible.contains(whole) ? "" : Spelling.guess(whole, visible);
            }
        }
        return "";
    }
}
