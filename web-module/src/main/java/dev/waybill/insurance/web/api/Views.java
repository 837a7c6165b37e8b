package dev.waybill.insurance.web.api;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.domain.AddressChange.Resolution;
import dev.waybill.insurance.domain.Callback;
import dev.waybill.insurance.domain.Host;
import dev.waybill.insurance.domain.Member;
import dev.waybill.insurance.domain.Notice;
import dev.waybill.insurance.domain.Order;
import dev.waybill.insurance.hosts.Hosts;
import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.service.Members.Profile;
import dev.waybill.insurance.service.Notices;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the API shows of changes, call-backs and members. */
@ApplicationScoped
public class Views {
    private static final Duration LATE = Duration.ofSeconds(45);

    @Inject
    private Hosts hosts;

    @Inject
    private Notices notices;

    JsonObject change(AddressChange change) {
        return changes(List.of(change)).get(0);
    }

    /** Looks up all their notices at once. */
    List<JsonObject> changes(List<AddressChange> changes) {
        List<AddressChange> confirmed =
                changes.stream().filter(AddressChange::isConfirmed).toList();
        Map<String, Instant> written = confirmed.isEmpty()
                ? Map.of()
                : notices.of(confirmed).stream().collect(Collectors.toMap(Notice::reference, Notice::writtenAt));
        return changes.stream()
                .map(change -> json(change, written.get(change.reference())))
                .toList();
    }

    JsonObject notice(Notice notice) {
        return Wire.object()
                .add("reference", notice.reference())
                .add("writtenAt", notice.writtenAt().toString())
                .add("letter", notice.letter())
                .build();
    }

    private JsonObject json(AddressChange change, @Nullable Instant noticeWrittenAt) {
        Order order = change.order();
        JsonObjectBuilder progress = Wire.object();
        for (Host host : Host.values()) {
            progress.add(
                    host.id(),
                    Wire.object()
                            .add("state", state(change, host))
                            .add("holds", Wire.json(change.member().addressAt(host))));
        }
        JsonObjectBuilder json = Wire.object()
                .add("reference", change.reference())
                .add("status", change.status().name())
                .add("memberId", change.member().id())
                .add("memberName", change.member().name())
                .add("address", Wire.json(change.requested()))
                .add("previousAddress", Wire.json(change.previous()))
                .add("submittedBy", change.submittedBy())
                .add("submittedAt", change.submittedAt().toString())
                .add("version", order.version())
                .add("hosts", progress);
        change.resolution().ifPresent(resolution -> json.add("resolution", resolution.name()));
        change.settledBy().ifPresent(agent -> json.add("settledBy", agent));
        if (change.resolution().orElse(null) == Resolution.WITHDRAWN) {
            json.add("restoredAddress", Wire.json(order.address()));
        }
        if (order.plan() != null) {
            json.add("plan", order.plan());
        }
        if (!change.reason().isEmpty()) {
            json.add("reason", change.reason());
        }
        if (noticeWrittenAt != null) {
            json.add("noticeWrittenAt", noticeWrittenAt.toString());
        }
        return json.build();
    }

    JsonObject work(AddressChange unfinished) {
        return unfinished.status() == AddressChange.Status.NEEDS_CALLBACK ? callback(unfinished) : change(unfinished);
    }

    /** The change, with what an agent needs to ring the member. */
    JsonObject callback(AddressChange change) {
        Callback callback = change.openCallback();
        JsonObjectBuilder json = Wire.object();
        change(change).forEach(json::add);
        json.add("phone", change.member().phone())
                .add("currentPlan", change.member().plan())
                .add("plans", Wire.array(change.offeredPlans()))
                .add("openedAt", callback.openedAt().toString())
                .add("unansweredCalls", callback.unansweredCalls());
        callback.lastUnansweredAt().ifPresent(time -> json.add("lastUnansweredAt", time.toString()));
        callback.takenBy(Instant.now())
                .ifPresent(agent -> json.add("takenBy", agent)
                        .add("claimLapsesAt", callback.claimLapsesAt().toString()));
        return json.build();
    }

    JsonObject member(Profile profile) {
        Member member = profile.member();
        JsonObjectBuilder json = Wire.object()
                .add("memberId", member.id())
                .add("name", member.name())
                .add("phone", member.phone())
                .add("plan", member.plan())
                .add("address", Wire.json(member.address()));
        profile.latestChange().ifPresent(change -> json.add("latestChange", change(change)));
        return json.build();
    }

    private String state(AddressChange change, Host host) {
        return change.outcomeAt(host).map(Enum::name).orElseGet(() -> {
            boolean late = hosts.availability(host) != Hosts.Availability.AVAILABLE
                    || change.orderedAt().plus(LATE).isBefore(Instant.now());
            return late ? "DELAYED" : "WAITING";
        });
    }
}
