/** The REST API's routes. They know no server, so the {@code waybill} command can run them on a stopped one's store. */
@NullMarked
package dev.waybill.console.rest;

import org.jspecify.annotations.NullMarked;
