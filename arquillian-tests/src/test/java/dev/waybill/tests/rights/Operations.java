package dev.waybill.tests.rights;

import static dev.waybill.api.admin.Right.BACKUP;
import static dev.waybill.api.admin.Right.BROWSE;
import static dev.waybill.api.admin.Right.CONFIGURE;
import static dev.waybill.api.admin.Right.MANAGE_ACL;
import static dev.waybill.api.admin.Right.MANAGE_KEYS;
import static dev.waybill.api.admin.Right.MANAGE_NETWORK;
import static dev.waybill.api.admin.Right.MANAGE_USERS;
import static dev.waybill.api.admin.Right.MONITOR;
import static dev.waybill.api.admin.Right.PURGE;
import static dev.waybill.api.admin.Right.READ_AUDIT;
import static dev.waybill.api.admin.Right.READ_CONTENT;
import static dev.waybill.api.admin.Right.RECEIVE;
import static dev.waybill.api.admin.Right.REPLAY;
import static dev.waybill.api.admin.Right.RUN_XA;
import static dev.waybill.api.admin.Right.SEND;
import static dev.waybill.api.admin.Right.VOUCH;
import static dev.waybill.tests.rights.Operation.needing;
import static dev.waybill.tests.rights.Operation.onQueue;

import java.util.List;
import java.util.Set;

/** The table of rights: every operation, what it needs, and how each door spells it. {@code '} stands for {@code "}. */
final class Operations {
    /** These need only a sign-in, or reach only what the caller owns or has a right on. Tests of their own check that. */
    static final Set<String> NEEDING_NO_ONE_RIGHT = Set.of(
            // These three work on files, with the operating system's rights.
            "restore",
            "inspect",
            "migrate",
            "GET /me",
            "GET /metrics",
            "GET /authority",
            "GET /queues",
            "GET /queues/{name}",
            "GET /acls",
            "GET /openapi.json",
            "GET /status",
            "GET /status/queues",
            "GET /messages",
            "GET /operations",
            "GET /operations/{id}",
            "DELETE /operations/{id}",
            "GET /triggers",
            "GET /triggers/{name}",
            "PUT /triggers/{name}/enabled",
            "DELETE /triggers/{name}",
            "GET /messages/{id}/history",
            "GET /node",
            "GET /public-queues",
            "GET /outgoing",
            "node card",
            "node queues",
            "outgoing list",
            // Either monitor or manage-network will do for these.
            "GET /node/role",
            "GET /peers",
            "GET /peers/{name}",
            "GET /nodes",
            "GET /gaps",
            "node show",
            "node list",
            "peer list",
            "peer show",
            "status",
            "queue list",
            "queue show",
            "message search",
            "message history",
            "operation list",
            "operation cancel",
            "trigger list",
            "trigger show",
            "trigger enable",
            "trigger disable",
            "trigger delete",
            "context list",
            "context set",
            "context delete",
            "completion",
            "key authority");

    static final List<Operation> ALL = List.of(
            onQueue("send", SEND).rest("POST /queues/{queue}/messages parcel").cli("send {queue} parcel"),
            needing("publish", SEND).given(Scene::topic).rest("POST /queues/{queue}/messages parcel"),
            onQueue("name as reply-to", SEND),
            onQueue("name as dead-letter queue", SEND).rest("PUT /queues/open.{queue} {'deadLetterQueue':'{queue}'}"),
            onQueue("receive", RECEIVE),
            onQueue("receive a lease", RECEIVE)
                    .rest("POST /queues/{queue}/receive")
                    .cli("receive {queue}"),
            onQueue("acknowledge a lease", RECEIVE)
                    .given(Scene::lease)
                    .notInJava()
                    .rest("DELETE /leases/{id}"),
            onQueue("release a lease", RECEIVE).given(Scene::lease).notInJava().rest("POST /leases/{id}/release"),
            onQueue("fail a lease", RECEIVE).given(Scene::lease).notInJava().rest("POST /leases/{id}/fail"),
            needing("subscribe", RECEIVE).given(Scene::topic),
            needing("subscribe durably", RECEIVE).given(Scene::topic),
            onQueue("count", BROWSE),
            onQueue("browse headers", BROWSE)
                    .rest("GET /queues/{queue}/messages?content=false")
                    .cli("browse {queue} --headers"),
            onQueue("browse content", BROWSE, READ_CONTENT).rest("GET /queues/{queue}/messages?content=true"),
            onQueue("read a message", BROWSE)
                    .given(Scene::position)
                    .notInJava()
                    .rest("GET /queues/{queue}/messages/{position}?content=false")
                    .cli("message show {queue} {position}"),
            onQueue("read a body", BROWSE, READ_CONTENT)
                    .given(Scene::position)
                    .notInJava()
                    .rest("GET /queues/{queue}/messages/{position}/body")
                    .cli("message show {queue} {position} --out {folder}/body"),
            onQueue("see a status", BROWSE).notInJava().rest("GET /queues/{queue}/status"),
            onQueue("diagnose", BROWSE)
                    .notInJava()
                    .rest("GET /queues/{queue}/diagnosis")
                    .cli("queue why {queue}"),
            onQueue("see samples", BROWSE).notInJava().rest("GET /queues/{queue}/samples"),
            onQueue("group dead letters", BROWSE)
                    .notInJava()
                    .rest("GET /queues/{queue}/dead-letters")
                    .cli("dead-letter list --in {queue}"),
            onQueue("replay", REPLAY)
                    .notInJava()
                    .rest("POST /queues/{queue}/replay")
                    .cli("dead-letter replay --in {queue} --reason expired --yes"),
            onQueue("purge", PURGE)
                    .notInJava()
                    .rest("POST /queues/{queue}/purge")
                    .cli("queue purge {queue} --yes"),
            onQueue("move out", RECEIVE, PURGE)
                    .notInJava()
                    .rest("POST /queues/{queue}/move {'target':'open.requests'}")
                    .cli("message move {queue} open.requests --yes"),
            onQueue("show dead letters", BROWSE).notInJava().cli("dead-letter show --in {queue}"),
            onQueue("purge dead letters", PURGE).notInJava().cli("dead-letter purge {queue} --in {queue} --yes"),
            onQueue("tail", BROWSE)
                    .notInJava()
                    .rest("GET /queues/{queue}/tail?last=1")
                    .cli("tail {queue} --limit 1"),
            onQueue("tail content", BROWSE, READ_CONTENT).notInJava().rest("GET /queues/{queue}/tail?content=true"),
            onQueue("export", BROWSE, READ_CONTENT)
                    .notInJava()
                    .rest("GET /queues/{queue}/export")
                    .cli("export {queue} {folder}/export.jsonl"),
            onQueue("import", SEND)
                    .given(Scene::export)
                    .notInJava()
                    .rest("POST /queues/{queue}/import")
                    .cli("import {queue} {folder}/export.jsonl"),
            needing("list the doors", MONITOR).notInJava().rest("GET /doors").cli("door list"),
            needing("list branches in doubt", RUN_XA)
                    .notInJava()
                    .rest("GET /transactions")
                    .cli("transaction list"),
            needing("commit a branch", RUN_XA)
                    .notInJava()
                    .rest("POST /transactions/1:01:01/commit")
                    .cli("transaction commit 1:01:01 --yes")
                    .thenRefusedAs("is in doubt"),
            needing("roll a branch back", RUN_XA)
                    .notInJava()
                    .rest("POST /transactions/1:01:01/rollback")
                    .cli("transaction rollback 1:01:01 --yes")
                    .thenRefusedAs("is in doubt"),
            needing("create", CONFIGURE).rest("PUT /queues/{queue} {}").cli("queue create {queue}"),
            onQueue("configure", CONFIGURE).rest("PUT /queues/{queue} {'maxAttempts':3}"),
            needing("switch a protection off", CONFIGURE, MANAGE_ACL)
                    .given(scene -> scene.queue("{'audited':true}"))
                    .rest("PUT /queues/{queue} {'audited':false}"),
            onQueue("delete", CONFIGURE, PURGE)
                    .notInJava()
                    .rest("DELETE /queues/{queue}")
                    .cli("queue delete {queue} --yes"),
            onQueue("change a setting", CONFIGURE)
                    .notInJava()
                    .rest("PATCH /queues/{queue} {'maxAttempts':3}")
                    .cli("queue set {queue} maxAttempts=3"),
            onQueue("pause", CONFIGURE)
                    .notInJava()
                    .rest("POST /queues/{queue}/pause")
                    .cli("queue pause {queue}"),
            onQueue("resume", CONFIGURE)
                    .notInJava()
                    .rest("POST /queues/{queue}/resume")
                    .cli("queue resume {queue}"),
            needing("list subscribers", CONFIGURE)
                    .given(Scene::subscriber)
                    .notInJava()
                    .rest("GET /queues/{queue}/subscribers")
                    .cli("subscriber list {queue}"),
            needing("add a subscriber", CONFIGURE)
                    .given(Scene::topic)
                    .notInJava()
                    .rest("PUT /queues/{queue}/subscribers/one")
                    .cli("subscriber set {queue} one"),
            needing("remove a subscriber", CONFIGURE, PURGE)
                    .given(Scene::subscriber)
                    .notInJava()
                    .rest("DELETE /queues/{queue}/subscribers/one")
                    .cli("subscriber delete {queue} one --yes"),
            onQueue("put a trigger", RECEIVE)
                    .notInJava()
                    .rest("PUT /triggers/{queue} " + Scene.TRIGGER)
                    .cli("trigger set {queue} queue={queue} mode=receive enabled=false handler=h"),
            needing("read an ACL", MANAGE_ACL).rest("GET /acls/{queue}").cli("acl show {queue}"),
            needing("read a queue's ACL", MANAGE_ACL).notInJava().rest("GET /queues/{queue}/acl"),
            needing("replace an ACL", MANAGE_ACL)
                    .rest("PUT /acls/{queue} [{'principal':'{principal}','allow':['manage-acl']}]"),
            needing("replace a queue's ACL", MANAGE_ACL)
                    .notInJava()
                    .rest("PUT /queues/{queue}/acl [{'principal':'{principal}','allow':['manage-acl']}]"),
            needing("allow", MANAGE_ACL)
                    .rest("POST /acls/{queue}/add {'principal':'subject','allow':['send']}")
                    .cli("acl allow {queue} subject send"),
            needing("deny", MANAGE_ACL)
                    .rest("POST /acls/{queue}/add {'principal':'subject','deny':['send']}")
                    .cli("acl deny {queue} subject send"),
            needing("remove an entry", MANAGE_ACL)
                    .rest("POST /acls/{queue}/remove {'principal':'subject'}")
                    .cli("acl remove {queue} subject send"),
            needing("explain", MANAGE_ACL)
                    .rest("GET /acls/{queue}/explain?principal=subject&right=send")
                    .cli("acl explain {queue} subject send"),
            needing("ask who may", MANAGE_ACL)
                    .rest("GET /acls/{queue}/who?right=send")
                    .cli("acl who {queue} send"),
            needing("grant a right on the node", MANAGE_ACL)
                    .onTheNode()
                    .rest("POST /acls/@node/add {'principal':'subject','allow':['read-audit']}")
                    .cli("acl allow @node subject read-audit"),
            needing("act for a company user", VOUCH),
            needing("list users", MANAGE_USERS).rest("GET /users").cli("user list"),
            needing("show a user", MANAGE_USERS).rest("GET /users/subject").cli("user groups subject"),
            needing("add a user", MANAGE_USERS)
                    .rest("PUT /users/{queue} {'password':'{password}'}")
                    .cli("user add {queue}"),
            needing("set a password", MANAGE_USERS)
                    .rest("PUT /users/subject/password {'password':'{password}'}")
                    .cli("user password subject"),
            needing("set groups", MANAGE_USERS)
                    .rest("PUT /users/subject/groups {'groups':['clerks']}")
                    .cli("user groups subject clerks"),
            needing("disable a user", MANAGE_USERS)
                    .rest("PUT /users/subject/disabled {'disabled':true}")
                    .cli("user disable subject"),
            needing("enable a user", MANAGE_USERS)
                    .rest("PUT /users/subject/disabled {'disabled':false}")
                    .cli("user enable subject"),
            needing("issue a token", MANAGE_USERS)
                    .rest("POST /users/subject/tokens")
                    .cli("user token create subject"),
            needing("list tokens", MANAGE_USERS)
                    .rest("GET /users/subject/tokens")
                    .cli("user token list subject"),
            needing("revoke a token", MANAGE_USERS)
                    .given(Scene::token)
                    .rest("DELETE /tokens/{id}")
                    .cli("user token revoke {id}"),
            needing("list keys", MANAGE_KEYS).rest("GET /keys").cli("key list"),
            needing("list certificates", MANAGE_KEYS).rest("GET /certificates"),
            needing("issue a certificate", MANAGE_KEYS)
                    .rest("POST /certificates {'principal':'{holder}'}")
                    .cli("key issue {holder}"),
            needing("import a certificate", MANAGE_KEYS)
                    .given(Scene::ownCertificate)
                    .rest("POST /certificates/import {'principal':'{holder}','pem':'{pem}'}")
                    .cli("key import {holder} {folder}/signer.pem"),
            needing("retire a certificate", MANAGE_KEYS)
                    .given(Scene::certificate)
                    .rest("POST /certificates/{id}/retire")
                    .cli("key retire {id}"),
            needing("mark a certificate compromised", MANAGE_KEYS)
                    .given(Scene::certificate)
                    .rest("POST /certificates/{id}/compromised {'since':'2020-01-01'}")
                    .cli("key compromised {id} --since 2020-01-01"),
            needing("rotate the master key", MANAGE_KEYS)
                    .rest("POST /keys/master/rotate")
                    .cli("key rotate master"),
            needing("rotate the data keys", MANAGE_KEYS)
                    .rest("POST /keys/data/rotate")
                    .cli("key rotate data"),
            needing("export a signed message", BROWSE, READ_CONTENT)
                    .given(scene -> scene.queue("{'requireSignature':true}"))
                    .rest("GET /queues/{queue}/signed?id={id}")
                    .cli("key export {queue} {id} {folder}"),
            onQueue("draft a message", SEND)
                    .rest("POST /queues/{queue}/drafts {'text':'parcel'}")
                    .cli("key draft {queue} parcel --out {folder}/message.bin"),
            onQueue("send a signed message", SEND)
                    .given(Scene::signedDraft)
                    .rest("POST /queues/{queue}/signed {'content':'{content}','signature':'{signature}'}")
                    .cli("key send {queue} {folder}/message.bin {folder}/signature.der"),
            needing("list the quarantine", MANAGE_KEYS).rest("GET /quarantine").cli("key quarantine"),
            needing("release from quarantine", MANAGE_KEYS)
                    .rest("POST /quarantine/{id}/release")
                    .cli("key quarantine release {id}")
                    .thenRefusedAs("quarantine"),
            needing("discard from quarantine", MANAGE_KEYS)
                    .rest("DELETE /quarantine/{id}")
                    .cli("key quarantine discard {id} --yes")
                    .thenRefusedAs("quarantine"),
            needing("set the node's role", MANAGE_NETWORK)
                    .notInJava()
                    .rest("PUT /node/role {'maxHops':15}")
                    .cli("node set --max-hops 15"),
            needing("renew the node's key", MANAGE_NETWORK)
                    .notInJava()
                    .rest("POST /node/key")
                    .cli("node renew-key --yes"),
            needing("dismiss the gaps", MANAGE_NETWORK)
                    .notInJava()
                    .rest("DELETE /gaps")
                    .cli("node gaps --dismiss"),
            needing("add a peer", MANAGE_NETWORK)
                    .given(Scene::card)
                    .notInJava()
                    .rest("PUT /peers/{queue} {'certificate':'{pem}'}")
                    .cli("peer add {folder}/card.json --yes"),
            onPeer("pause a link")
                    .rest("PUT /peers/{queue}/paused {'paused':true}")
                    .cli("peer pause {queue}"),
            onPeer("resume a link").cli("peer resume {queue}"),
            onPeer("change a peer").cli("peer set {queue} --cost 2"),
            onPeer("test a peer").rest("POST /peers/{queue}/test").cli("peer test {queue} --wait 0"),
            onPeer("delete a peer").rest("DELETE /peers/{queue}").cli("peer delete {queue} --yes"),
            needing("send to another node", SEND)
                    .given(Scene::outgoing)
                    .notInJava()
                    .rest("POST /queues/{queue}/messages parcel")
                    .cli("send {queue} parcel"),
            needing("abandon messages in transit", PURGE)
                    .given(Scene::outgoing)
                    .notInJava()
                    .rest("POST /outgoing/{queue}/abandon")
                    .cli("outgoing abandon {queue} --yes"),
            needing("take a backup", BACKUP).rest("POST /backup").cli("backup {folder}/store.backup"),
            needing("search the trail", READ_AUDIT).rest("GET /audit").cli("audit search"),
            needing("export the trail", READ_AUDIT).rest("GET /audit/export").cli("audit export {folder}/trail.jsonl"),
            needing("sign a checkpoint", READ_AUDIT)
                    .rest("POST /audit/checkpoint")
                    .cli("audit checkpoint"),
            needing("verify the trail", READ_AUDIT).rest("POST /audit/verify").cli("audit verify"));

    private Operations() {}

    private static Operation onPeer(String name) {
        return needing(name, MANAGE_NETWORK).given(Scene::peer).notInJava();
    }
}
