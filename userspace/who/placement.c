// SPDX-License-Identifier: GPL-2.0
/*
 * Gives our ids to subjects for the next interval, and moves their threads. A subject needs a
 * monitor group in each control group that has threads of it. A freed id stays in limbo for a
 * second or more, so groups pass from one subject to the next instead of being made anew.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "audit.h"
#include "base/clock.h"
#include "placement.h"
#include "resctrl/groups.h"
#include "turns.h"

/* Each group costs a walk over all of the machine's threads in each interval. */
#define MOST_IDS_BY_DEFAULT 64
/* A thread that is born after the last pass shows in the next audit. */
#define MAX_PASSES 8
/* Idle cgroups get the spare ids, but any number of empty ones must not keep the lock for long. */
#define IDLE_PLACEMENT_NS (20 * NS_PER_MS)
#define LOCK_PATIENCE_NS (100 * NS_PER_MS)

static bool is_live_and_own(const struct group *group)
{
	return group->is_own && !group->is_gone;
}

static size_t count_own_groups(const struct census *census)
{
	const struct group *group;
	size_t count = 0;

	for_each_group(group, census)
		count += is_live_and_own(group);
	return count;
}

/* By default, half of the ids that other programs have not taken stay free for them. */
static size_t count_allowed_ids(const struct placement *placement)
{
	const struct census *census = placement->census;
	size_t nr_free = census->has_cpu_group ? 0 : census->resctrl.nr_ids;
	const struct group *group;

	for_each_group(group, census)
		nr_free -= nr_free && !group->is_own && !group->is_gone;
	if (placement->options->nr_ids)
		return MIN(nr_free, placement->options->nr_ids);
	return MIN((nr_free + 1) / 2, MOST_IDS_BY_DEFAULT);
}

/* A change spoils the new interval too, if too much of that has gone by. */
static void note_change(const struct placement *placement, struct subject *subject,
			enum resctrl_reason flaw)
{
	if (now_ns() - placement->census->now_ns > slack_of(placement->options->interval_ns))
		subject->next_flaw = MAX(subject->next_flaw, flaw);
}

/* Returns a group's threads to their control group: all, or only those that left the tenant. */
static void evict(const struct placement *placement, struct group *group, bool all)
{
	bool moved = true;

	for (int pass = 0; moved && pass < MAX_PASSES; pass++) {
		moved = false;
		clear_threads(&group->threads);
		read_threads(&group->threads, group->path, "tasks");
		for (size_t i = 0; i < group->threads.count; i++) {
			if (all || is_stray(placement->subjects, group, group->threads.all[i]))
				moved |= move_thread(group->control->path, group->threads.all[i]);
		}
	}
}

static void release(const struct placement *placement, struct subject *subject)
{
	struct group *group;

	for_each_group(group, placement->census) {
		if (!is_live_and_own(group) || group->tenant != subject)
			continue;
		evict(placement, group, true);
		group->tenant = NULL;
	}
	clear_threads(&subject->covered);
	subject->nr_ids = 0;
}

static struct group *find_own_group(const struct census *census, const struct group *control,
				    const struct subject *tenant)
{
	struct group *group;

	for_each_group(group, census) {
		if (is_live_and_own(group) && group->tenant == tenant &&
		    (!control || group->control == control))
			return group;
	}
	return NULL;
}

/* Releases the last subject after the present one that has a group in @control, or in any. */
static bool release_last(const struct placement *placement, const struct group *control)
{
	for (size_t rank = placement->subjects->count; rank-- > placement->rank + 1;) {
		struct subject *subject = placement->subjects->all[rank];

		if (subject->nr_ids && find_own_group(placement->census, control, subject)) {
			release(placement, subject);
			return true;
		}
	}
	return false;
}

static void remove_spare_groups(const struct census *census)
{
	struct group *spare;

	while ((spare = find_own_group(census, NULL, NULL)))
		remove_own_group(spare);
}

/* Returns a group in @control that has no tenant, or NULL. */
static struct group *get_spare_group(struct placement *placement, struct group *control)
{
	struct census *census = placement->census;
	struct group *group = find_own_group(census, control, NULL);
	bool has_room = count_own_groups(census) < placement->nr_allowed;

	if (!group && has_room && !placement->refusal)
		placement->refusal = add_own_group(census, control, &group);
	if (!group && release_last(placement, control))
		group = find_own_group(census, control, NULL);
	if (group || placement->refusal)
		return group;
	/* A group cannot change its control group, so give one up to make room. */
	if (find_own_group(census, NULL, NULL) || release_last(placement, NULL)) {
		remove_own_group(find_own_group(census, NULL, NULL));
		placement->refusal = add_own_group(census, control, &group);
	}
	return group;
}

/* Returns false if there is no id for it. Sets *@moved if it was not in place, or may not have been. */
static bool place_thread(struct placement *placement, struct subject *subject, pid_t thread,
			 bool *moved)
{
	const struct census *census = placement->census;
	char *path = group_of_thread(&census->resctrl, thread);
	struct group *present = path ? find_group(census, path) : NULL, *control, *group;

	/* One that has ended since the list was read may have started a successor. */
	*moved |= !path;
	free(path);
	if (!present || present->tenant == subject)
		return true;
	if (present->control && !present->is_own) {
		subject->obstacle = RESCTRL_FOREIGN_GROUP;
		return true;
	}
	control = present->control ? present->control : present;
	group = find_own_group(census, control, subject) ?: get_spare_group(placement, control);
	if (!group)
		return false;
	if (!group->tenant) {
		group->has_new_tenant = true;
		group->tenant = subject;
		subject->nr_ids++;
	}
	move_thread(group->path, thread);
	*moved = true;
	return true;
}

/* A thread that has not been moved yet can start others, so go on until a pass finds none. */
static bool place_threads(struct placement *placement, struct subject *subject, bool *changed)
{
	bool moved = true;

	for (int pass = 0; moved && pass < MAX_PASSES; pass++) {
		const struct threads *threads;

		subject->has_read_threads = false;
		threads = threads_of(placement->subjects, subject);
		moved = false;
		for (size_t i = 0; i < threads->count; i++) {
			if (!has_thread(&subject->covered, threads->all[i]) &&
			    !place_thread(placement, subject, threads->all[i], &moved))
				return false;
		}
		*changed |= moved;
		clear_threads(&subject->covered);
		subject->covered = subject->threads;
		subject->threads = (struct threads){ 0 };
		subject->has_read_threads = false;
	}
	return true;
}

/* Returns false if the ids have run out. */
static bool place_subject(struct placement *placement, struct subject *subject)
{
	const bool had_id = subject->nr_ids;
	bool changed = false, placed;
	struct group *group;

	if (subject->measured && !subject->flaw && subject->covered.count)
		return true;
	subject->obstacle = RESCTRL_NO_THREADS;
	placed = place_threads(placement, subject, &changed);
	if (changed && had_id)
		note_change(placement, subject, RESCTRL_MISSED_THREADS);
	/* Threads that are left out now may have ended by the next audit. */
	if (subject->obstacle == RESCTRL_FOREIGN_GROUP)
		subject->next_flaw = MAX(subject->next_flaw, RESCTRL_FOREIGN_GROUP);
	if (!placed && subject->nr_ids)
		subject->next_flaw = MAX(subject->next_flaw, RESCTRL_MISSED_THREADS);
	for_each_group(group, placement->census) {
		if (group->tenant == subject && group->has_new_tenant)
			begin_tenancy(placement->census, group);
		group->has_new_tenant = false;
	}
	return placed;
}

/* Forgets the last round, and takes from each group the threads that are not its tenant's. */
static void tidy_groups(const struct placement *placement, bool locked)
{
	struct subject *subject;
	struct group *group;

	for_each_subject(subject, placement->subjects)
		subject->nr_ids = 0;
	for_each_group(group, placement->census) {
		forget_tenancy(group);
		subject = group->tenant;
		if (!subject)
			continue;
		if (is_live_and_own(group) && (subject->gone || !group->threads.count)) {
			if (locked)
				evict(placement, group, true);
			else
				remove_own_group(group);
			group->tenant = NULL;
		} else if (group->is_gone || subject->gone || !group->threads.count) {
			group->tenant = NULL;
		} else if (group->is_own) {
			subject->nr_ids++;
			if (locked && subject->flaw == RESCTRL_MOVED_THREADS) {
				evict(placement, group, false);
				/* What the strays did until now must not count for the tenant. */
				begin_tenancy(placement->census, group);
			}
		}
	}
}

static enum resctrl_reason why_no_id(const struct placement *placement)
{
	if (count_own_groups(placement->census))
		return RESCTRL_NO_TURN;
	if (placement->census->has_cpu_group)
		return RESCTRL_CPU_GROUP;
	return placement->refusal ?: RESCTRL_NO_IDS;
}

static void hand_out_ids(struct placement *placement)
{
	struct subjects *subjects = placement->subjects;
	const uint64_t idle_deadline_ns = now_ns() + IDLE_PLACEMENT_NS;
	enum resctrl_reason shortage = RESCTRL_OK;
	size_t nr_served = 0;

	placement->refusal = RESCTRL_OK;
	placement->nr_allowed = count_allowed_ids(placement);
	rank_subjects(subjects, MIN(placement->nr_allowed, placement->nr_granted));
	/* Other programs have taken more ids since the last round, so give some up. */
	for (size_t rank = subjects->count;
	     rank-- && count_own_groups(placement->census) > placement->nr_allowed;) {
		release(placement, subjects->all[rank]);
		remove_spare_groups(placement->census);
	}

	for (placement->rank = 0; placement->rank < subjects->count; placement->rank++) {
		struct subject *subject = subjects->all[placement->rank];

		if (subject->gone ||
		    (!subject->load && !subject->nr_ids && now_ns() > idle_deadline_ns))
			continue;
		if ((subject->nr_ids || !shortage) && !place_subject(placement, subject)) {
			shortage = why_no_id(placement);
			/* The kernel has no id for its control group, so it would block the queue. */
			if (placement->refusal && !nr_served)
				subject->turn_ns = (int64_t)placement->census->now_ns;
		}
		nr_served += !subject->keeps_id;
		if (shortage && !subject->nr_ids)
			subject->obstacle = shortage;
	}
	placement->nr_granted = placement->refusal ? count_own_groups(placement->census) : SIZE_MAX;
	remove_spare_groups(placement->census);
}

/* Call this after audit(). Afterwards no group refers to a subject that is gone. */
void place_subjects(struct placement *placement)
{
	const struct resctrl *resctrl = &placement->census->resctrl;
	const bool locked = lock_resctrl(resctrl, LOCK_PATIENCE_NS);
	struct subject *subject;

	tidy_groups(placement, locked);
	if (!locked) {
		for_each_subject(subject, placement->subjects) {
			subject->obstacle = RESCTRL_LOCKED;
			subject->next_flaw = subject->flaw;
		}
		return;
	}
	hand_out_ids(placement);
	remove_stale_groups(resctrl);
	unlock_resctrl();
}
