package dev.waybill.insurance.web.api;

import dev.waybill.insurance.domain.Form;
import dev.waybill.insurance.domain.Member;
import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.service.Members;
import dev.waybill.insurance.service.Roles;
import dev.waybill.insurance.web.http.Body;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.insurance.web.http.Replies;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.util.Map;

/** Member look-up, and the way in for real members. */
@Path("")
@ApplicationScoped
public class MembersResource {
    private static final int MOST_MATCHES = 8;

    @Inject
    private Members members;

    @Inject
    private Views views;

    /** A POST, to keep names out of URLs and so out of access logs. */
    @POST
    @Path("member-search")
    public Response search(Body body) {
        Form form = new Form(body.texts("query"));
        String query = form.text("query", "member's number or name", 100);
        form.check();
        return Replies.ok(Wire.array(members.search(query, MOST_MATCHES).stream()
                                .map(views::member)
                                .toList())
                        .build())
                .build();
    }

    @GET
    @Path("members/{id}")
    public Response show(@PathParam("id") String id) {
        return Replies.ok(views.member(members.find(Form.tidyMemberId(id)))).build();
    }

    @PUT
    @Path("members/{id}")
    public Response put(@PathParam("id") String typedId, @Context SecurityContext caller, Body body) {
        if (!caller.isUserInRole(Roles.ADMINISTRATORS)) {
            throw Problem.FORBIDDEN.exception("Only admin may add or update members.");
        }
        Map<String, String> fields = body.texts("name", "phone", "plan", "street", "city", "state", "zip");
        fields.put("memberId", typedId);
        Form form = new Form(fields);
        String id = form.memberId();
        Member.Details details = new Member.Details(
                form.text("name", "name", 100),
                form.text("phone", "phone number", 40),
                form.text("plan", "health plan", Form.LONGEST_PLAN),
                form.address());
        form.check();
        boolean added = members.put(id, details);
        return Replies.ok(views.member(members.find(id)))
                .status(added ? Response.Status.CREATED : Response.Status.OK)
                .build();
    }
}
