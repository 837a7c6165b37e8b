package dev.waybill.console.rest;

import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.MessagePage;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.transfer.Arrival;
import dev.waybill.console.transfer.LineWriter;
import java.io.BufferedOutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Export and import, and following a queue's end. */
final class TransferRoutes {
    private TransferRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of("GET /queues/{name}/export?" + Filters.PARAMETERS, TransferRoutes::export),
                Route.of(
                        "POST /queues/{name}/import?dryRun&batch&firstLine",
                        call -> Reply.ok(new ImportRequest(call).run())),
                Route.of("GET /queues/{name}/tail?last&cursor&content&" + Filters.PARAMETERS, TransferRoutes::tail));
    }

    private static Reply export(Call call) {
        Stream<Arrival> messages = call.waybill().transfers().export(call.required("name"), Filters.fromQuery(call));
        String queue = call.waybill().describe(call.required("name")).name();
        return Reply.of(200, "application/jsonl", out -> {
                    var buffered = new BufferedOutputStream(out, 64 << 10);
                    var lines = new LineWriter(buffered, queue);
                    // The first match may be long in coming.
                    out.flush();
                    try {
                        for (Iterator<Arrival> each = messages.iterator(); each.hasNext(); ) {
                            lines.write(each.next());
                        }
                    } catch (RuntimeException | OutOfMemoryError failure) {
                        // A server would end the answer as if it were whole.
                        lines.fail(Problem.words(failure, call.request().id()));
                    }
                    buffered.flush();
                })
                .with(
                        "Content-Disposition",
                        "attachment; filename=\"" + queue.replaceAll("[^\\w.-]", "_") + ".jsonl\"");
    }

    private static Reply tail(Call call) {
        String queue =
                call.waybill().describe(call.required("name"), Right.BROWSE).name();
        boolean content = call.flag("content")
                .orElseGet(() -> call.waybill().rights(queue).contains(Right.READ_CONTENT));
        Operator operator = call.operator();
        int last = call.number("last", 0, Operator.LARGEST_PAGE).orElse(0L).intValue();
        String cursor = call.text("cursor").orElseGet(() -> operator.tailCursor(queue, last));
        MessagePage page = operator.tail(queue, Filters.fromQuery(call), cursor, content);
        var detail = content ? MessageJson.Detail.START_OF_BODY : MessageJson.Detail.HEADERS;
        Reply reply = Reply.ok(page.messages().stream()
                .map(found -> MessageJson.of(found, detail).build())
                .toList());
        return Pages.linked(Pages.examined(reply, page.examined()), call, page.next());
    }
}
