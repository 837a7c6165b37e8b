package dev.waybill.tests.rights;

import dev.waybill.api.admin.Right;
import java.util.List;
import java.util.function.Consumer;

/**
 * A row of the table of rights. In a request or a command, {@code {queue}} and the like come from the {@link Scene}.
 *
 * @param rest the method, the target and perhaps a body, or null if no route does this
 * @param cli null if no command does this
 * @param refusedAnyway what the engine says to a caller who has the right, or null if it then succeeds
 */
record Operation(
        String name,
        List<Right> needs,
        boolean onNode,
        boolean inJava,
        String rest,
        String cli,
        Consumer<Scene> setUp,
        String refusedAnyway) {

    static Operation needing(String name, Right... needs) {
        return new Operation(name, List.of(needs), needs[0].isOnNode(), true, null, null, scene -> {}, null);
    }

    /** An operation on a queue, which exists and holds a message. */
    static Operation onQueue(String name, Right... needs) {
        return needing(name, needs).given(scene -> scene.queue("{}"));
    }

    Operation rest(String request) {
        return new Operation(name, needs, onNode, inJava, request, cli, setUp, refusedAnyway);
    }

    Operation cli(String command) {
        return new Operation(name, needs, onNode, inJava, rest, command, setUp, refusedAnyway);
    }

    Operation given(Consumer<Scene> more) {
        return new Operation(name, needs, onNode, inJava, rest, cli, setUp.andThen(more), refusedAnyway);
    }

    Operation notInJava() {
        return new Operation(name, needs, onNode, false, rest, cli, setUp, refusedAnyway);
    }

    Operation onTheNode() {
        return new Operation(name, needs, true, inJava, rest, cli, setUp, refusedAnyway);
    }

    Operation thenRefusedAs(String words) {
        return new Operation(name, needs, onNode, inJava, rest, cli, setUp, words);
    }
}
