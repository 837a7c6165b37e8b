package dev.waybill.console.rest;

import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.Finding;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.console.json.Choices;
import dev.waybill.console.json.Views;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** What is stuck, and why. */
final class StatusRoutes {
    private static final int MOST_NEEDING_ATTENTION = 50;

    private enum Sort {
        NAME,
        DEPTH,
        AGE,
        ATTENTION
    }

    /** Where a queue comes in a sorted list. A cursor is the last place on its page. */
    private record Place(long rank, String name) {
        static final Comparator<Place> ORDER =
                Comparator.comparingLong(Place::rank).thenComparing(Place::name);

        static Place of(QueueStatus queue, Sort sort) {
            long rank =
                    switch (sort) {
                        case NAME -> 0;
                        case DEPTH -> -queue.depth();
                        case AGE ->
                            queue.oldestAt() == null
                                    ? Long.MAX_VALUE
                                    : queue.oldestAt().toEpochMilli();
                        case ATTENTION ->
                            queue.findings().isEmpty()
                                    ? Long.MAX_VALUE
                                    : severity(queue.findings().get(0));
                    };
            return new Place(rank, queue.name());
        }

        @SuppressWarnings("EnumOrdinal") // The kinds are declared worst first.
        private static int severity(Finding finding) {
            return finding.kind().ordinal();
        }
    }

    private StatusRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of("GET /status", StatusRoutes::overview),
                Route.of("GET /doors", call -> Reply.ok(call.operator().doors())),
                Route.of("GET /status/queues?q&kind&public&attention&sort&limit&cursor", StatusRoutes::list),
                Route.of(
                        "GET /queues/{name}/status",
                        call -> Reply.ok(call.operator().status(call.required("name")))),
                Route.of(
                        "GET /queues/{name}/diagnosis",
                        call -> Reply.ok(call.operator().diagnose(call.required("name")))),
                Route.of(
                        "GET /queues/{name}/samples",
                        call -> Reply.ok(call.operator().samples(call.required("name")))));
    }

    private static Reply overview(Call call) {
        Operator operator = call.operator();
        List<QueueStatus> queues = operator.queues();
        // A topic's figures are its subscribers' over again.
        List<QueueStatus> holders = queues.stream()
                .filter(queue -> queue.kind() != QueueStatus.Kind.TOPIC)
                .toList();
        List<QueueStatus> troubled = queues.stream()
                .filter(queue -> !queue.findings().isEmpty())
                .sorted(by(Sort.ATTENTION))
                .toList();
        // Asking without the right would put a refusal in the audit trail at each refresh.
        boolean monitors = call.waybill().rights(Acls.NODE).contains(Right.MONITOR);
        return Reply.ok(Views.object()
                .add("node", Views.of(monitors ? operator.node() : null))
                .add("health", Views.of(operator.health()))
                .add("queues", queues.size())
                .add("depth", holders.stream().mapToLong(QueueStatus::depth).sum())
                .add("dead", holders.stream().mapToLong(QueueStatus::dead).sum())
                .add(
                        "attention",
                        Views.of(troubled.stream().limit(MOST_NEEDING_ATTENTION).toList()))
                .add("attentionCount", troubled.size())
                .build());
    }

    private static Reply list(Call call) {
        Sort sort = call.choice("sort", Sort.class).orElse(Sort.NAME);
        int limit = Pages.limit(call);
        Place after = Pages.resume(call, 2, parts -> new Place(Long.parseLong(parts.get(0)), parts.get(1)))
                .orElse(new Place(Long.MIN_VALUE, ""));
        List<QueueStatus> matches = call.operator().queues().stream()
                .filter(wanted(call))
                .sorted(by(sort))
                .toList();
        List<QueueStatus> rest = matches.stream()
                .filter(queue -> Place.ORDER.compare(Place.of(queue, sort), after) > 0)
                .toList();
        Reply page =
                Reply.ok(rest.stream().limit(limit).toList()).with("Waybill-Total", Integer.toString(matches.size()));
        if (rest.size() <= limit) {
            return page;
        }
        Place last = Place.of(rest.get(limit - 1), sort);
        return Pages.linked(page, call, Pages.cursor(Long.toString(last.rank()), last.name()));
    }

    private static Predicate<QueueStatus> wanted(Call call) {
        String words = fold(call.text("q").orElse(""));
        List<QueueStatus.Kind> kinds = call.list("kind").stream()
                .map(kind -> Choices.find(QueueStatus.Kind.class, kind)
                        .orElseThrow(() -> Call.invalid("kind", Choices.rule(QueueStatus.Kind.class))))
                .toList();
        Optional<Boolean> isPublic = call.flag("public");
        Optional<Boolean> attention = call.flag("attention");
        return queue -> (fold(queue.name()).contains(words)
                        || fold(queue.label()).contains(words))
                && (kinds.isEmpty() || kinds.contains(queue.kind()))
                && isPublic.map(flag -> flag == queue.isPublic()).orElse(true)
                && attention.map(flag -> flag != queue.findings().isEmpty()).orElse(true);
    }

    private static Comparator<QueueStatus> by(Sort sort) {
        return Comparator.comparing(queue -> Place.of(queue, sort), Place.ORDER);
    }

    private static String fold(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
