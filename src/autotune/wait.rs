//! How long a consumer waits at a buffer, modelled as an M/M/1/K queue.

/// The expected wait, and its partial derivatives as TensorFlow defines them.
#[derive(Clone, Copy, Default)]
pub struct Wait {
    pub time: f64,
    pub by_producer: f64,
    pub by_consumer: f64,
    pub by_buffer: f64,
}

/// `producer` and `consumer` are times per element. `buffer` is a capacity, and may be fractional.
pub fn wait(producer: f64, consumer: f64, buffer: f64) -> Wait {
    if producer == 0.0 {
        return Wait { by_producer: f64::from(buffer == 0.0 || consumer == 0.0), ..Wait::default() };
    }
    if consumer == 0.0 {
        let by_consumer = if buffer == 0.0 { 0.0 } else { -1.0 };
        return Wait { time: producer, by_producer: 1.0, by_consumer, by_buffer: 0.0 };
    }
    let states = buffer + 1.0;
    if producer == consumer {
        let half = buffer / (2.0 * states);
        let time = producer / states;
        return Wait { time, by_producer: 1.0 / states + half, by_consumer: -half, by_buffer: -time / states };
    }
    // The smaller time over the larger, so that its powers cannot overflow.
    let load = if consumer > producer { producer / consumer } else { consumer / producer };
    let power = load.powf(buffer);
    let scale = 1.0 - power * load;
    let (empty, by_producer, by_consumer, log_weight) = if consumer > producer {
        let empty = power * (1.0 - load) / scale;
        let slope = (buffer - states * load + power * load) * power / (scale * scale);
        (empty, empty + slope, -slope * load, 1.0)
    } else {
        let empty = (1.0 - load) / scale;
        let slope = ((states - buffer * load) * power - 1.0) / (scale * scale);
        (empty, empty - slope * load, slope, power * load)
    };
    let time = empty * producer;
    Wait { time, by_producer, by_consumer, by_buffer: time * log_weight * load.ln() / scale }
}
