package dev.waybill.insurance.web.api;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.insurance.web.http.Replies;
import jakarta.json.JsonObject;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pages through changes that are sorted by a time and then by reference. */
final class Pages {
    static final int SIZE = 250;

    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,18})_([A-Z0-9-]{0,9})");

    private Pages() {}

    interface Query {
        List<AddressChange> after(long millis, String reference, int most);
    }

    static Response of(
            Query query,
            Function<AddressChange, Instant> time,
            Function<AddressChange, JsonObject> view,
            Request request,
            UriInfo uri) {
        Matcher cursor = CURSOR.matcher(
                Objects.requireNonNullElse(uri.getQueryParameters().getFirst("after"), "0_"));
        if (!cursor.matches()) {
            throw Problem.BAD_REQUEST.exception("Take 'after' from the 'next' link of the page before.");
        }
        List<AddressChange> found = query.after(Long.parseLong(cursor.group(1)), cursor.group(2), SIZE + 1);
        Response.ResponseBuilder response = Replies.tagged(
                request,
                Wire.array(found.stream().limit(SIZE).map(view).toList()).build());
        if (found.size() > SIZE) {
            AddressChange last = found.get(SIZE - 1);
            response.link(
                    uri.getRequestUri().getPath() + "?after=" + time.apply(last).toEpochMilli() + "_"
                            + last.reference(),
                    "next");
        }
        return response.build();
    }
}
