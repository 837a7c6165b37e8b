/** The commands that join nodes, and watch what travels between them. */
@NullMarked
package dev.waybill.cli.admin.network;

import org.jspecify.annotations.NullMarked;
