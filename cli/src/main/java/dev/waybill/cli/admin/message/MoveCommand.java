package dev.waybill.cli.admin.message;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Filter;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.noun.Sweeping;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "move",
        description =
                "Moves a queue's messages, or those that match, each in one transaction. They keep their ids, and you become their sender.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill message move orders parked --id ID:4f1c...",
            "  waybill message move parked orders --per-second 50 --yes"
        })
final class MoveCommand extends Noun implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "QUEUE")
    private String queue = "";

    @Parameters(
            index = "1",
            paramLabel = "TARGET",
            description = "A queue or a topic, which must exist, or QUEUE@NODE.")
    private String target = "";

    @Mixin
    private Filter filter = new Filter();

    @Mixin
    private Sweeping sweeping = new Sweeping();

    MoveCommand(Installation installation) {
        super(installation);
    }

    @Override
    public Integer call() throws IOException {
        Map<String, Object> chosen = filter.fields();
        var work = new Sweeping.Work(
                "move", List.of(queue), "from " + queue + " to " + target, "yes", Map.of("target", target));
        try (Door door = open(queue, target)) {
            return sweeping.run(this, door, work, chosen, Sweeping::only);
        }
    }
}
