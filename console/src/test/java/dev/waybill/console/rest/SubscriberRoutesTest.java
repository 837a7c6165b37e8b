package dev.waybill.console.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.admin.Right;
import org.junit.jupiter.api.Test;

/** A topic's subscribers. */
class SubscriberRoutesTest extends RouteFixture {

    @Test
    void aSubscriberIsReadAsAQueueAndFollowsItsRule() {
        queue += ".topic";
        call(owner, "PUT", queue, "{'topic':true}");
        String big = queue + "/subscribers/big";
        Reply added = expect(201, call(owner, "PUT", big, "{'rule':'amount > 100','owner':'alice'}"));
        expect(201, call(owner, "PUT", queue + "/subscribers/all", ""));
        allowAlice(name + ".topic", Right.RECEIVE);
        post("?property.amount.int=5", "small");
        post("?property.amount.int=500", "large");
        post("?recipients=all", "addressed");

        assertThat(list(get(owner, queue + "/subscribers")))
                .extracting(one -> one.getString("name") + one.getInt("depth"))
                .containsExactly("all3", "big1");
        assertThat(text(call(alice, "POST", "/queues/" + object(added).getString("queue") + "/receive", "")))
                .isEqualTo("large");
        expect(403, call(alice, "POST", queue + ";subscriber;all/receive", ""));
        assertThat(object(expect(200, call(owner, "PUT", big, text(added)))).getString("owner"))
                .isEqualTo("alice");
        expect(400, call(owner, "POST", queue + ";subscriber;all/pause", ""));
        expect(204, call(owner, "DELETE", queue + "/subscribers/all", ""));
        expect(404, call(owner, "DELETE", queue + "/subscribers/all", ""));
    }

    @Test
    void aTargetStaysUntilAnEmptyOneTakesItAway() {
        queue += ".topic";
        call(owner, "PUT", queue, "{'topic':true}");
        String copy = queue + "/subscribers/copy";

        expect(400, call(owner, "PUT", copy, "{'target':'" + name + ".topic'}"));
        expect(201, call(owner, "PUT", copy, "{'target':'" + name + "'}"));
        assertThat(object(call(owner, "PUT", copy, "{'rule':'a = 1'}")).getString("target"))
                .isEqualTo(name);
        assertThat(object(call(owner, "PUT", copy, "{'target':''}")).getString("target"))
                .isEmpty();
    }
}
