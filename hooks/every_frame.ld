/*
 * The functions that run in every frame, side by side. The host has pushed them out of the caches by
 * then, and a few pages come back sooner than a line here and there. callgrind lists them, for
 * `workload tiny` under GPUFRAME_DETAIL=off. One that is missing here only costs a little time.
 */
SECTIONS
{
    .text.every_frame : {
        *(.text.*SwapBuffers_body .text.glDrawArrays_body .text.glDrawElements_body
          .text.glP*DebugGroup_body
          .text.add_frame .text.drain_one .text.end_frame .text.gf_blocks_before_end
          .text.gf_budget_spend_upkeep .text.gf_context_enter .text.gf_context_leave
          .text.gf_control_poll .text.gf_cpu_clock_read .text.gf_debug_after_pop
          .text.gf_detail_begin .text.gf_detail_end .text.gf_entry_init .text.gf_entry_size
          .text.gf_frame_close .text.gf_frame_ends_accept_swap .text.gf_frame_ends_are_settled
          .text.gf_frame_open .text.gf_frame_reading .text.gf_gaps_end_frame .text.gf_gaps_enter
          .text.gf_labels_pop .text.gf_labels_push .text.gf_lines_log_frame .text.gf_log_frame
          .text.gf_log_is_usable .text.gf_log_take_cost_ns .text.gf_objects_hazards
          .text.gf_pending_add_frame .text.gf_pending_drain .text.gf_pictures_end_frame
          .text.gf_pictures_want_target .text.gf_programs_after_call .text.gf_programs_before_call
          .text.gf_queue_push .text.gf_reading_fill_frame .text.gf_recorder_after_call
          .text.gf_recorder_after_swap .text.gf_recorder_before_call .text.gf_recorder_before_swap
          .text.gf_recorder_count_draws .text.gf_recorder_draws_to_skip .text.gf_sampler_begin_frame
          .text.gf_sampler_end_frame .text.gf_sampler_watches_next .text.gf_scene_cues_add
          .text.gf_settings .text.gf_spans_close .text.gf_spans_need_isolation
          .text.gf_streak_end_pass .text.gf_surface_is_retired .text.gf_surface_serial
          .text.gf_timing_add_plain_frame .text.gf_timing_follow_pace .text.gf_timing_isolation_ns
          .text.gf_watch_begin_frame .text.gf_watch_copy_events .text.gf_what_if_is_in_block
          .text.gf_work_after .text.gf_work_after_swap .text.gf_work_before .text.pack
          .text.queue_frame .text.serial_of .text.submit .text.take_picture)
    }
}
INSERT AFTER .text;
