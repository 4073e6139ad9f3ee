#!/usr/bin/env bash
# Makes the sample videos with ffmpeg 9. They are committed, so that the tests need no ffmpeg.
# Each lasts 2 seconds and lies on its side, 96 × 64, with red on the left. Upright, red is on top.
set -euo pipefail
cd "$(dirname "$0")"

secret="12 Secret Street"
position="+51.5090-000.1260+011.000/"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
ffmpeg() { command ffmpeg -y -loglevel error "$@"; }

picture="color=red:48x64:r=30:d=2[a];color=blue:48x64:r=30:d=2[b];color=white:8x8:r=30:d=2[dot];[a][b]hstack[c];[c][dot]overlay=t*40:28"
source=(-f lavfi -i "$picture" -f lavfi -i "sine=440:d=2:r=44100" -g 15 -b:a 16k)
tags=(-metadata "location=$position" -metadata "title=$secret" -metadata creation_time=2026-03-01T18:00:00Z
  -metadata:s "handler_name=$secret" -metadata:s "title=$secret")
apple=(-timecode 18:00:00:00 -movflags use_metadata_tags -metadata "com.apple.quicktime.location.ISO6709=$position")
user_data=(-bsf:v "h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+$secret")
turned() { ffmpeg -display_rotation:v:0 -90 -i "$work/$1" "${@:2}"; }

ffmpeg "${source[@]}" -c:v libx264 -pix_fmt yuv420p -bf 2 -x264-params b-adapt=0 "$work/avc.mp4"
ffmpeg "${source[@]}" -c:v libx265 -pix_fmt yuv420p10le -tag:v hvc1 -vf setparams=color_primaries=bt2020:color_trc=arib-std-b67:colorspace=bt2020nc \
  -x265-params "log-level=error:max-cll=1000,400" "$work/hevc.mp4"
printf '1\n00:00:00,000 --> 00:00:02,000\n%s\n' "$secret" >"$work/track.srt"
ffmpeg -f lavfi -i color=green:16x16 -frames:v 1 "$work/cover.png"

# As an iPhone saves them: QuickTime, with B-frames, edit lists, a track of times, and the index at the end.
turned avc.mp4 -c copy "${tags[@]}" "${apple[@]}" "${user_data[@]}" iphone-h264.mov
turned hevc.mp4 -c copy "${tags[@]}" "${apple[@]}" iphone-hevc.mov
# With the position in user data, a track of text and a cover.
turned avc.mp4 -i "$work/track.srt" -i "$work/cover.png" -map 0 -map 1 -map 2 -c copy -c:s mov_text \
  -disposition:v:1 attached_pic "${tags[@]}" -movflags faststart android.mp4
# As a browser records it.
turned avc.mp4 -c:v copy -c:a libopus -b:a 12k "${tags[@]}" -movflags frag_keyframe+empty_moov+default_base_moof fragmented.mp4
